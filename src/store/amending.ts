import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { tryLock, withLock } from "../platform/lock.ts";
import { explain } from "../platform/system-errors.ts";
import { readStored } from "./stored.ts";

const PATIENCE_MS = 60_000;

/** `amending/ID.json` in the home: working files that may lag behind the study's last commit. */
const Pending = z.object({ version: z.literal(1), paths: z.array(z.string()) });

const lockFile = (home: string, id: string): string => join(home, "amending", `${id}.lock`);
const pendingFile = (home: string, id: string): string => join(home, "amending", `${id}.json`);

/** Runs `work` while no command amends the study, and after finishing an amendment that was cut short. */
export async function whileUnamended<T>(home: string, id: string, work: () => Promise<T>): Promise<T> {
  const patience = AbortSignal.timeout(PATIENCE_MS);
  try {
    return await withLock(lockFile(home, id), patience, async () => {
      await catchUp(home, id);
      return work();
    });
  } catch (error) {
    if (!patience.aborted || error !== patience.reason) throw error;
    throw new Failure(`Another command is changing ${id}.`, "Try again when it has finished.");
  }
}

/** The commit comes first, and is atomic. Until it lands nothing has changed, and afterwards any command can finish. */
export async function commitAmendment(
  home: string,
  id: string,
  files: Map<string, Uint8Array>,
  message: string,
): Promise<void> {
  const { commitOnHead } = await import("./git.ts");
  writeAtomic(pendingFile(home, id), prettyJson({ version: 1, paths: [...files.keys()] }));
  await commitOnHead(join(home, "studies", id), files, message);
  await catchUp(home, id).catch((cause) => {
    throw new Failure(
      `The change to ${id} is committed, but its files could not be written. ${explain(cause).message}`,
      "Mend that. The next command writes them, so do not repeat this one.",
      { cause },
    );
  });
}

/** Every command begins with this, so git is loaded only when there is something to do. */
export async function finishAmendments({ settings: { home }, report }: Context): Promise<void> {
  const folder = join(home, "amending");
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".json"))) {
    const id = basename(name, ".json");
    let lock: ReturnType<typeof tryLock> = null;
    try {
      lock = tryLock(lockFile(home, id));
      if (!lock) continue;
      await catchUp(home, id);
      report({
        label: `A change to ${id} was cut short. Its files now match its last commit; \`research show ${id}\` tells whether it was made.`,
      });
    } catch (error) {
      report({ label: `A change to ${id} was cut short, and cannot be finished: ${explain(error).message}` });
    } finally {
      lock?.release();
    }
  }
}

async function catchUp(home: string, id: string): Promise<void> {
  const pending = readStored(
    pendingFile(home, id),
    Pending,
    "Delete it, then run `git restore .` in the study's folder.",
  );
  if (!pending) return;
  await (await import("./git.ts")).checkOutFiles(join(home, "studies", id), pending.paths);
  rmSync(pendingFile(home, id));
}
