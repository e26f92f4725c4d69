import { lstatSync } from "node:fs";
import { BadInput, Failure } from "./errors.ts";

export const OFFLINE_LOCK = "/etc/research/offline";

/** Whether the machine's administrator has forbidden all network use. No variable has a say. */
export function lockedOffline(_env?: NodeJS.ProcessEnv): boolean {
  try {
    lstatSync(OFFLINE_LOCK);
    return true;
  } catch (error) {
    // A folder that was made under a strict umask hides the file, and must not undo it.
    return !["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}

const FORBIDDEN = /offline (mode|setting) forbids|--offline forbids|the network is off|without --offline/i;
const NEEDS_NETWORK = /--offline|_OFFLINE|with (a|the) network|check the network/i;
const CARRY_IN = "bring what is missing from another machine with `research bundle import`";

/** Under the lock, a refusal to use the network says who decided that, and keeps only the advice that can be taken. */
export function underLock(failure: Failure): Failure {
  const { message, remedy, exitCode } = failure;
  if (!FORBIDDEN.test(`${message} ${remedy}`) || remedy.includes(OFFLINE_LOCK) || !lockedOffline()) return failure;
  const possible = remedy
    .replace(/\.$/, "")
    .split(", or ")
    .filter((advice) => !NEEDS_NETWORK.test(advice));
  const advice = (possible.join(", or ") || CARRY_IN).replace(/^./, (letter) => letter.toUpperCase());
  return new (exitCode === 2 ? BadInput : Failure)(
    message.replace(" (--offline)", "").replace("--offline forbids", "Offline mode forbids"),
    `The administrator has locked this machine offline (${OFFLINE_LOCK}). ${advice}.`,
    { cause: failure },
  );
}
