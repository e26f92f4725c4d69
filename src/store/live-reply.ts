import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";

/** `replying/ID.json` in the home: the reply that a study's model is writing, as far as it has got. */
const LiveReply = z.object({ version: z.literal(1), purpose: z.string(), model: z.string(), text: z.string() });
export type LiveReply = Omit<z.infer<typeof LiveReply>, "version">;

function fileOf(home: string, id: string): string {
  return join(home, "replying", `${id}.json`);
}

/** Whole or not at all, but never flushed to the disk: after a crash it is worth nothing. */
export function writeLiveReply(home: string, id: string, reply: LiveReply): void {
  const file = fileOf(home, id);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.part`, JSON.stringify({ version: 1, ...reply }));
  renameSync(`${file}.part`, file);
}

export function removeLiveReply(home: string, id: string): void {
  for (const ending of ["", ".part"]) rmSync(fileOf(home, id) + ending, { force: true });
}

/** Undefined also for what cannot be read. A killed process leaves its last one, so it counts only while the study runs. */
export function readLiveReply(home: string, id: string): LiveReply | undefined {
  try {
    const { purpose, model, text } = LiveReply.parse(JSON.parse(readFileSync(fileOf(home, id), "utf8")));
    return { purpose, model, text };
  } catch {
    return undefined;
  }
}
