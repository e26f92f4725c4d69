import { z } from "zod";
import type { Study } from "../../study.ts";

export const Overlay = z.object({
  hash: z.string(),
  packages: z.record(z.string(), z.string()),
  wheels: z.record(z.string(), z.array(z.string())).optional(),
});

/** All that an agent can change. The folder on disk is a copy of it, so a replay sees what the first run saw. */
export interface Desk {
  files: Record<string, string>;
  overlay?: z.infer<typeof Overlay>;
}

export const Result = z.object({
  /** The harness's own words. */
  text: z.string(),
  /** What a program printed or someone else wrote. The model is shown it as data, cut to fit. */
  output: z.string().optional(),
  /** Files to add or replace. */
  files: z.record(z.string(), z.string()).optional(),
  overlay: Overlay.optional(),
  /** Ends the loop. */
  done: z.boolean().optional(),
});
export type Result = z.infer<typeof Result>;

export interface Scene extends Desk {
  /** Files that may be read and not written: the task's context, and earlier outputs that were cut. */
  readOnly: ReadonlyMap<string, string>;
}

export interface Tool<Args extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  /** For the model. */
  does: string;
  args: Args;
  /** How many characters of its output the model is shown, if not the usual. */
  room?: number;
  /** The loop ends once it has been called this often without being done. */
  tries?: number;
  /** It runs once, as a journalled step. A `BadInput` goes back to the model. */
  run(study: Study, args: z.infer<z.ZodObject<Args>>, scene: Scene): Promise<Result> | Result;
}

/** Room for a whole source file or a skill. */
export const PAGE = 12_000;

export function defineTool<Args extends z.ZodRawShape>(tool: Tool<Args>): Tool {
  return tool as unknown as Tool;
}

/** Ends the work, once the agent calls it complete and `check` finds no problem. */
export function finishTool(check: (study: Study, desk: Desk) => Promise<string | undefined>): Tool {
  return defineTool({
    name: "finish",
    does: "Hands in the work, which the harness then checks. In `assessment`, say what you built, what you saw of it, and what is still in doubt. Set `complete` only if it does all that the task asks.",
    args: { assessment: z.string().max(1200), complete: z.boolean() },
    tries: 5,
    async run(study, { complete }, desk) {
      if (!complete) return { text: "By your own account the work is not complete. Complete it, then finish." };
      const problem = await check(study, desk);
      return problem ? { text: "Not accepted.", output: problem } : { text: "Accepted.", done: true };
    },
  });
}
