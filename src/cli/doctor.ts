import { describeMachine } from "../machine/description.ts";
import type { Context } from "../platform/context.ts";
import { freeBytes, requireSpace } from "../platform/disk.ts";
import { Failure } from "../platform/errors.ts";
import { explain } from "../platform/system-errors.ts";
import { formatBytes } from "../platform/units.ts";
import { type Diagnosis, probes } from "./doctor-probes.ts";
import { type Cli, table } from "./output.ts";

interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

const STUDY_BYTES = 100e6;

export async function doctor(cli: Cli): Promise<number> {
  const checks: Check[] = [];
  let pendingBytes = 0;
  for (const [name, probe] of Object.entries(probes)) {
    if (name === "slurm" && cli.settings.executor !== "slurm") continue;
    const check = await attempt(cli, name, async () => {
      const diagnosis = await probe(cli);
      pendingBytes += diagnosis.downloadBytes ?? 0;
      return describe(cli, diagnosis);
    });
    checks.push(check);
  }
  checks.push(await attempt(cli, "disk", async () => diskSpace(cli, pendingBytes)));

  const ok = checks.every((check) => check.ok);
  const rows = checks.map((check) => [check.name, check.ok ? "ok" : "FAILED", check.detail]);
  cli.print({ ok, checks, machine: describeMachine(cli.settings) }, table(["Check", "Result", "Detail"], rows));
  return ok ? 0 : 1;
}

async function attempt(ctx: Context, name: string, work: () => Promise<string>): Promise<Check> {
  ctx.signal.throwIfAborted();
  try {
    return { name, ok: true, detail: await work() };
  } catch (error) {
    ctx.signal.throwIfAborted();
    const { message, remedy } = explain(error);
    return { name, ok: false, detail: `${message} ${remedy}` };
  }
}

function describe({ settings }: Context, { detail, downloadBytes, fetchWith }: Diagnosis): string {
  if (!downloadBytes) return detail;
  const size = formatBytes(downloadBytes);
  if (!settings.offline) return `${detail}; ${size} will be downloaded on first use`;
  throw new Failure(
    `${detail}: ${size} is not downloaded yet, and offline mode forbids it.`,
    `Run \`${fetchWith}\` once with the network.`,
  );
}

function diskSpace({ settings: { home, cache } }: Context, pendingBytes: number): string {
  requireSpace(home, STUDY_BYTES, "a study");
  requireSpace(cache, pendingBytes, "the downloads");
  return `${formatBytes(freeBytes(home))} free in the home, ${formatBytes(freeBytes(cache))} in the cache`;
}
