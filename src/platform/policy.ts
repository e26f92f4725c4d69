import { existsSync } from "node:fs";

const LOCK = "/etc/research/offline";

/** Whether the machine's administrator has forbidden all network use. */
export function lockedOffline(_env: NodeJS.ProcessEnv = process.env): boolean {
  return existsSync(LOCK);
}
