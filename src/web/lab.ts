import type { Context as HonoContext } from "hono";
import type { Context } from "../platform/context.ts";
import type { Tasks } from "./tasks.ts";

/** What every request may use. */
export interface Lab extends Context {
  /** The settings that `serve` was given as flags, as variables for the commands that it runs. */
  variables: Record<string, string>;
  tasks: Tasks;
}

export interface Env {
  Variables: {
    lab: Lab;
    /** The name on the visitor's token. The operator's has none. */
    person: string | null;
  };
}

export type Visit = HonoContext<Env>;
