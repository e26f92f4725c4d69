import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { type Role, roleOf } from "../platform/roles.ts";
import { slug } from "./journal.ts";
import { readStored } from "./stored.ts";
import type { StoodIn } from "./study-record.ts";

const Exchange = z.object({
  messages: z.array(z.object({ role: z.string(), content: z.string() })),
  text: z.string(),
  promptTokens: z.number(),
  completionTokens: z.number(),
  seconds: z.number(),
  problem: z.string().optional(),
  standIn: z.object({ model: z.string(), remote: z.boolean(), cause: z.string() }).optional(),
});

export const Call = z.object({
  version: z.literal(1),
  /** The hash of the path, the attempt and the request. */
  key: z.string(),
  path: z.array(z.string()),
  attempt: z.number().int(),
  purpose: z.string(),
  /** The model that answered. */
  model: z.string(),
  /** The model that was asked, if its fallback answered. */
  insteadOf: z.string().optional(),
  exchanges: z.array(Exchange),
  answer: z.discriminatedUnion("ok", [
    z.object({ ok: z.literal(true), value: z.unknown() }),
    z.object({ ok: z.literal(false), problem: z.string() }),
  ]),
});
export type Call = z.infer<typeof Call>;

/** Every model call of a study: one numbered file each. */
export class Transcript {
  tokens = 0;
  private readonly speakers: { role: Role; model: string }[] = [];
  private readonly standIns = new Map<string, Omit<StoodIn, "throughout">>();
  private readonly folder: string;
  private readonly calls = new Map<string, Pick<Call, "model" | "answer">>();
  private lastNumber = 0;

  constructor(workspace: string) {
    this.folder = join(workspace, "transcript");
    const names = existsSync(this.folder) ? readdirSync(this.folder).filter((name) => /^\d+-.*\.json$/.test(name)) : [];
    for (const name of names.sort(new Intl.Collator("en", { numeric: true }).compare)) {
      const call = readStored(join(this.folder, name), Call, "Delete that file, and `research resume` will ask again.");
      if (call) this.count(call, Number.parseInt(name, 10));
    }
  }

  /** The models that answered in any of these roles, the latest last. */
  modelsIn(...roles: Role[]): string[] {
    const names = this.speakers.filter(({ role }) => roles.includes(role)).map(({ model }) => model);
    return [...new Set(names.reverse())].reverse();
  }

  /** What fallbacks have answered. */
  stoodIn(): StoodIn[] {
    const spoke = (name: string) => this.speakers.some(({ model }) => model === name);
    return [...this.standIns.values()].map((one) => ({ ...one, throughout: !spoke(one.insteadOf) }));
  }

  /** An answer stands when the model changes. A failure to answer does not: the new model gets its own try. */
  recall(key: string, model: string): Call["answer"] | undefined {
    const call = this.calls.get(key);
    return call && (call.answer.ok || call.model === model) ? structuredClone(call.answer) : undefined;
  }

  /** `call.model` is the one that was asked. Returns the answer as a later run will recall it. */
  keep(call: Omit<Call, "version" | "insteadOf">): Call["answer"] {
    const number = this.lastNumber + 1;
    const standIn = call.exchanges.at(-1)?.standIn;
    const text = prettyJson({ version: 1, ...call, ...(standIn && { model: standIn.model, insteadOf: call.model }) });
    const kept = Call.parse(JSON.parse(text));
    writeAtomic(join(this.folder, `${String(number).padStart(4, "0")}-${slug(call.purpose)}.json`), text);
    this.count(kept, number);
    return structuredClone(kept.answer);
  }

  private count({ key, model, insteadOf, purpose, answer, exchanges }: Call, number: number): void {
    this.calls.set(key, { model: insteadOf ?? model, answer });
    if (insteadOf !== undefined) {
      const pair = { model, insteadOf, remote: exchanges.some(({ standIn }) => standIn?.remote) };
      const earlier = this.standIns.get(JSON.stringify(pair))?.purposes ?? [];
      this.standIns.set(JSON.stringify(pair), { ...pair, purposes: [...new Set([...earlier, purpose])] });
    }
    this.speakers.push({ role: roleOf(purpose), model });
    this.lastNumber = number;
    for (const exchange of exchanges) this.tokens += exchange.promptTokens + exchange.completionTokens;
  }
}
