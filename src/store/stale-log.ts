import { closeSync, existsSync, openSync, readSync, renameSync, rmSync } from "node:fs";
import { hasCode } from "../platform/system-errors.ts";
import { notify } from "./notices.ts";

/** The byte of SQLite's header that is 2 in WAL mode. */
const WRITE_VERSION = 18;

/**
 * SQLite replays a write-ahead log that lies beside a database, whichever file it was written for. The product makes
 * none, so one counts only if some other tool has put this very database into WAL mode.
 */
export function setAsideStaleLog(path: string): void {
  const log = `${path}-wal`;
  if (!existsSync(log) || !existsSync(path) || isInWalMode(path)) return;
  try {
    renameSync(log, `${log}.stale`);
  } catch (error) {
    // Another command was quicker.
    if (hasCode(error, /^ENOENT$/)) return;
    throw error;
  }
  rmSync(`${path}-shm`, { force: true });
  notify(`${log} belonged to another copy of the database, and was renamed ${log}.stale.`);
}

function isInWalMode(path: string): boolean {
  const byte = Buffer.alloc(1);
  const file = openSync(path, "r");
  try {
    readSync(file, byte, 0, 1, WRITE_VERSION);
  } finally {
    closeSync(file);
  }
  return byte[0] === 2;
}
