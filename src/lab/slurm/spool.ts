import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { writeAtomic } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { codeOf } from "../../platform/system-errors.ts";
import { readStored } from "../../store/stored.ts";

const TRAYS = ["orders", "waiting", "running", "done", "ended", "logs"] as const;
type Tray = (typeof TRAYS)[number];

/**
 * The folder through which an owner and its tasks talk. A request moves from `waiting/KEY` to `running/KEY@TASK`, by a
 * rename that only one task can win, and its answer appears as `done/KEY`. A task that leaves writes `ended/TASK`.
 */
export class Spool {
  /** Of all its Slurm jobs. They are found by it, so that none is lost between sbatch and a record of its id. */
  readonly jobName: string;

  constructor(readonly folder: string) {
    this.jobName = `research-${basename(folder)}-${sha256(folder).slice(0, 8)}`;
  }

  static of(home: string, name: string): Spool {
    const plain = /^\w[\w-]{0,99}$/.test(name) ? name : sha256(name).slice(0, 16);
    return new Spool(join(home, "slurm", plain));
  }

  create(): void {
    for (const tray of TRAYS) mkdirSync(join(this.folder, tray), { recursive: true });
  }

  /** NFS remembers for a while that a file was missing, but looks again whenever a folder is listed. */
  list(tray: Tray): string[] {
    return unlessMissing(() => readdirSync(join(this.folder, tray)))?.filter((name) => !name.includes(".")) ?? [];
  }

  write(tray: Tray, name: string, content: unknown): void {
    writeAtomic(join(this.folder, tray, name), JSON.stringify({ version: 1, content }));
  }

  read<T>(tray: Tray, name: string, content: z.ZodType<T>): T | undefined {
    const schema = z.object({ version: z.literal(1), content });
    const remedy = "Delete it, then run `research resume`.";
    return unlessMissing(() => readStored(join(this.folder, tray, name), schema, remedy))?.content;
  }

  remove(tray: Tray, ...names: string[]): void {
    for (const name of names) rmSync(join(this.folder, tray, name), { force: true });
  }

  claims(): { key: string; task: string }[] {
    return this.list("running").map((name) => {
      const [key = "", task = ""] = name.split("@");
      return { key, task };
    });
  }

  /** False when another task was quicker. */
  claim(key: string, task: string): boolean {
    return this.move(join("waiting", key), join("running", `${key}@${task}`));
  }

  putBack(key: string, task: string): boolean {
    return this.move(join("running", `${key}@${task}`), join("waiting", key));
  }

  lastWords(task: string): string {
    const log = unlessMissing(() => readFileSync(join(this.folder, "logs", task), "utf8")) ?? "";
    return log.trim().split("\n").slice(-3).join(" ").slice(-500);
  }

  /** With no order, a task begins nothing more. */
  withdrawAll(): void {
    for (const tray of ["orders", "waiting", "running"] as const) this.remove(tray, ...this.list(tray));
  }

  /** Answers that nobody has recorded stay for the study's next run. */
  clear({ keepAnswers }: { keepAnswers: boolean }): void {
    const kept = keepAnswers && this.list("done").length > 0;
    const folders = kept ? TRAYS.filter((tray) => tray !== "done") : [""];
    try {
      for (const name of folders) rmSync(join(this.folder, name), { recursive: true, force: true });
    } catch (error) {
      // On NFS, the log of a task that is still ending cannot be removed.
      if (!["EBUSY", "ENOTEMPTY"].includes(codeOf(error) ?? "")) throw error;
    }
  }

  private move(from: string, to: string): boolean {
    const moved = unlessMissing(() => {
      renameSync(join(this.folder, from), join(this.folder, to));
      return true;
    });
    return moved ?? false;
  }
}

function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (["ENOENT", "ESTALE"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}
