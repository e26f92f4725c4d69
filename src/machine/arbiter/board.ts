import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Failure } from "../../platform/errors.ts";
import { prettyJson, writeAtomic } from "../../platform/files.ts";
import { tryLock } from "../../platform/lock.ts";
import { codeOf } from "../../platform/system-errors.ts";

/** Most trials on the CPU are over sooner, and cost no write. */
const DELAY_MS = 500;

export const Lease = z.object({
  kind: z.enum(["trial", "model", "subject"]),
  resource: z.enum(["gpu", "core"]),
  state: z.enum(["running", "idle", "waiting"]),
  /** A model's. */
  name: z.string().optional(),
  study: z.string().optional(),
  item: z.string().optional(),
  gpus: z.array(z.object({ uuid: z.string(), memoryMb: z.number() })),
  since: z.iso.datetime(),
  pid: z.int(),
});
export type Lease = z.infer<typeof Lease>;

const Posted = z.object({ version: z.literal(1), leases: z.array(Lease) });

/** Shows a process's leases to others, as `leases/ID.json` in the home. It counts while `ID.lock` is locked. */
export class Board {
  private readonly stem: string;
  private lock: { release(): void } | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly home: string,
    private readonly leases: () => Lease[],
  ) {
    this.stem = join(home, "leases", randomUUID());
  }

  update(empty: boolean): void {
    if (!empty) {
      this.timer ??= setTimeout(() => bestEffort(() => this.post()), DELAY_MS).unref();
      return;
    }
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.lock) remove(this.stem);
    this.lock?.release();
    this.lock = null;
  }

  private post(): void {
    this.timer = undefined;
    if (!this.lock) readLeases(this.home);
    this.lock ??= tryLock(`${this.stem}.lock`);
    if (this.lock) writeAtomic(`${this.stem}.json`, prettyJson({ version: 1, leases: this.leases() }));
  }
}

/** Of every living process of this home. What a dead one left is removed. */
export function readLeases(home: string): Lease[] {
  const folder = join(home, "leases");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.flatMap((name) => bestEffort(() => readPosted(join(folder, name.slice(0, -".json".length)))) ?? []);
}

function readPosted(stem: string): Lease[] {
  const abandoned = tryLock(`${stem}.lock`);
  if (!abandoned) return Posted.safeParse(JSON.parse(readFileSync(`${stem}.json`, "utf8"))).data?.leases ?? [];
  remove(stem);
  abandoned.release();
  return [];
}

function remove(stem: string): void {
  for (const ending of [".json", ".lock"]) bestEffort(() => rmSync(stem + ending, { force: true }));
}

/** The board is only for looking at: a full disk, or a file that has just gone, must fail no trial. */
function bestEffort<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!codeOf(error) && !(error instanceof Failure)) throw error;
    return undefined;
  }
}
