import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { version } from "../../package.json";
import { assetPath } from "../platform/assets.ts";
import type { Context } from "../platform/context.ts";
import { sizeOf } from "../platform/download.ts";
import { BadInput } from "../platform/errors.ts";
import { llamaGpuBuilds } from "../platform/native.ts";
import { FORMAT } from "./manifest.ts";
import { npmLicences } from "./npm-licences.ts" with { type: "macro" };
import { resourcesHash } from "./resources.ts";
import { UNKNOWN } from "./source.ts";

const ANSWER_MS = 120_000;
const BUILD = "Run `bun run build` in the checkout, or name an executable with --executable.";

const Program = z.object({
  format: z.int(),
  version: z.string(),
  resources: z.string(),
  flavour: z.string().optional(),
  licences: z.array(z.object({ name: z.string(), licence: z.string() })),
});
export type Program = z.infer<typeof Program>;
export type Executable = Program & { path: string };

export function thisProgram(): Program {
  const packages = npmLicences().map(({ name, licence }) => ({ name, licence: licence ?? UNKNOWN }));
  const bun = { name: `Bun ${Bun.version}`, licence: "MIT; it links JavaScriptCore (LGPL-2) and other libraries" };
  const flavour = Bun.isStandaloneExecutable ? (llamaGpuBuilds()[0] ?? "cpu") : undefined;
  return { format: FORMAT, version, resources: resourcesHash(), flavour, licences: [bun, ...packages] };
}

/** The one that is named, else this one, else the checkout's build. It must look for what this program gathers. */
export async function chooseExecutable(ctx: Context, named?: string): Promise<Executable> {
  if (named === undefined && Bun.isStandaloneExecutable) return { ...thisProgram(), path: process.execPath };
  const path = resolve(named ?? assetPath("dist/research"));
  if (sizeOf(path) === undefined) {
    throw new BadInput(existsSync(path) ? `${path} is not a file.` : `There is no executable at ${path}.`, BUILD);
  }
  const program = await ask(ctx, path);
  if (program?.format === FORMAT && program.version === version && program.resources === resourcesHash()) {
    return { ...program, path };
  }
  throw new BadInput(`${path} is not an executable of research that was built from these sources.`, BUILD);
}

async function ask({ settings, signal }: Context, path: string): Promise<Program | undefined> {
  // The launcher of a checkout would answer too, but it cannot run alone.
  if ((await Bun.file(path).slice(0, 4).text()) !== "\x7fELF") return undefined;
  const env = { ...process.env, RESEARCH_HOME: settings.home, RESEARCH_CACHE: settings.cache };
  const argv = [path, "bundle", "__program", "--json"];
  const child = Bun.spawn(argv, { env, signal, timeout: ANSWER_MS, stdio: ["ignore", "pipe", "ignore"] });
  const answer = await child.stdout.json().catch(() => undefined);
  signal.throwIfAborted();
  return Program.safeParse(answer).data;
}
