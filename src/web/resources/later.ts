import { explain } from "../../platform/system-errors.ts";
import { type Command, runCommand } from "../commands.ts";
import type { Lab, Visit } from "../lab.ts";
import { wantsJson } from "../pages.tsx";
import { Recent } from "../recent.ts";

const REMEMBERED = 32;
const RETRY_MS = 5000;

/** What a slow command printed. While it is not `current`, this is the answer before, if there was one. */
export interface Later<T> {
  value: T | null;
  failure: { error: string; remedy: string } | null;
  current: boolean;
}

interface Asking<T> {
  command: Command;
  /** Changes with whatever the answer rests on. */
  stamp?: unknown;
  /** For how long an answer holds. */
  seconds(value: T): number;
}

interface Entry {
  answer: Omit<Later<unknown>, "current">;
  expires: number;
  asking?: Promise<void>;
}

/** One value for each server, made when it is first wanted. */
export function perLab<T>(make: (lab: Lab) => T): (lab: Lab) => T {
  const made = new WeakMap<Lab, T>();
  return (lab) => {
    if (!made.has(lab)) made.set(lab, make(lab));
    return made.get(lab) as T;
  };
}

const entriesOf = perLab(() => new Recent<Entry>(REMEMBERED));

/**
 * Runs a command that only lists, once for all who ask. A page is drawn without waiting for it, and then asks again
 * with `?wait=yes`. A program always waits.
 */
export async function later<T>(c: Visit, { command, stamp, seconds }: Asking<T>): Promise<Later<T>> {
  const { lab } = c.var;
  const [entries, key] = [entriesOf(lab), JSON.stringify([command, stamp])];
  const entry = entries.get(key) ?? entries.set(key, { answer: { value: null, failure: null }, expires: 0 });
  const ask = async () => {
    try {
      const value = await runCommand<T>(lab, command);
      entry.answer = { value, failure: null };
      entry.expires = performance.now() + 1000 * seconds(value);
    } catch (cause) {
      const { message: error, remedy } = explain(cause);
      entry.answer = { value: null, failure: { error, remedy } };
      entry.expires = performance.now() + RETRY_MS;
    }
    entry.asking = undefined;
  };
  if (performance.now() > entry.expires) entry.asking ??= ask();
  if (wantsJson(c) || c.req.query("wait")) await entry.asking;
  return { ...entry.answer, current: entry.asking === undefined } as Later<T>;
}
