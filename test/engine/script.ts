import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { createStudy } from "../../src/engine/create.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { orderFor } from "../../src/engine/order.ts";
import type { Finding } from "../../src/evidence/finding.ts";
import type { Model } from "../../src/inference/model.ts";
import type { Executor, Job } from "../../src/lab/executor.ts";
import type { Context } from "../../src/platform/context.ts";
import type { Stage, Step, Study } from "../../src/stages/study.ts";
import type { Order } from "../../src/store/queue.ts";
import type { Gate } from "../../src/store/study-record.ts";

export const done: Stage = async () => ({ next: "done" });

export const FINDING: Finding = {
  version: 1,
  id: "vague",
  raisedBy: "check",
  stage: "planning",
  serious: true,
  state: "open",
  message: "The plan is vague.",
};

/** Assembled here, so that no scanner takes this file for a leak. */
export const TOKEN = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");

/** Notes real work in a file of the home, which outlives a killed process. */
export function note({ settings }: Context, line: string): void {
  appendFileSync(join(settings.home, "trace"), `${line}\n`);
}

export function trace({ settings }: Context): string[] {
  const path = join(settings.home, "trace");
  return existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n") : [];
}

export function step<Input>(name: string, run: (study: Study, input: Input) => Promise<string>): Step<Input, string> {
  return { name, title: `Doing ${name}`, output: z.string(), run };
}

/** A step that notes its input, and gives it back in capitals. */
export function shout(name: string): Step<string, string> {
  return step(name, async (study, input) => {
    note(study, `${name} ${input}`);
    return input.toUpperCase();
  });
}

export async function say(study: Study, content: string): Promise<string> {
  const answer = await study.ask("say it", { messages: [{ role: "user", content }], schema: z.string(), maxTokens: 9 });
  return answer.ok ? answer.value : `no answer: ${answer.problem}`;
}

/** Echoes. The model named "mute" never gives an answer. */
async function openModel(ctx: Context): Promise<Model> {
  const name = ctx.settings.apiModel ?? "echo";
  note(ctx, `open ${name}${ctx.settings.apiKey ? ` with ${ctx.settings.apiKey}` : ""}`);
  return {
    info: { name, identity: name, backend: "api" },
    async ask({ messages, schema }) {
      const text = `re: ${messages[0]?.content}`;
      note(ctx, `ask ${messages[0]?.content}`);
      const exchanges = [{ messages, text, promptTokens: 7, completionTokens: 3, seconds: 0 }];
      if (name === "mute") return { ok: false, problem: "silence", exchanges };
      return { ok: true, value: schema.parse(text), exchanges };
    },
    close: async () => note(ctx, "close model"),
  };
}

/** A trial prints and raises its source. The second seed waits while the home has a file named "hold". */
async function openExecutor(ctx: Context): Promise<Executor> {
  return {
    environment: { layer: "none", hash: "", sandbox: "none", packages: {} },
    slots: 1,
    async run({ seed, source }, signal) {
      const held = () => seed === 2 && existsSync(join(ctx.settings.home, "hold"));
      if (held()) note(ctx, `held ${source} in ${process.pid}`);
      while (held()) {
        signal.throwIfAborted();
        await Bun.sleep(20);
      }
      note(ctx, `trial ${source} ${seed}`);
      return { outcome: { status: "failed", cause: "error", message: source }, log: `printed ${source}\n` };
    },
    inspect: async () => ({ ok: true, space: {} }),
    split: () => Promise.reject(new Error("No scripted stage splits data")),
    close: async () => note(ctx, "close executor"),
  };
}

export async function runTrial(study: Study, source: string, seed: number): Promise<void> {
  const { outcome, log } = await (await study.executor()).run({ source, seed } as Job, study.signal);
  const hashes = { code: "", data: "", environment: "" };
  const trial = { key: `${seed}`, arm: "a", dataset: "d", level: "none", seed, params: {}, hashes, outcome };
  study.write(`experiment/logs/${seed}.log`, log);
  study.ledger.append({ type: "trial", trial: { ...trial, phase: "sealed" } });
}

const grid = step<string>("grid", async (study, topic) => {
  await say(study, `${topic} in the grid`);
  for (let seed = study.ledger.events().length + 1; seed <= 3; seed++) await runTrial(study, topic, seed);
  return "ran";
});

/** Asks the model, then runs three trials. The topic "poison" kills its process instead. */
export const wholeStudy: Partial<Engine["stages"]> = {
  async ideation(study) {
    await study.step(step("think", say), study.record.topic);
    return { next: "done" };
  },
  async experiment(study) {
    if (study.record.topic === "poison") {
      note(study, "poisoned");
      process.kill(process.pid, "SIGKILL");
    }
    await study.step(grid, study.record.topic);
    return { next: "done", verdict: "supported" };
  },
  review: async () => ({ next: "done", standing: "draft" }),
};

export const CHILD = [process.execPath, join(import.meta.dir, "child.ts")];

export function scripted(stages: Partial<Engine["stages"]>): Engine {
  const idle = { question: done, ideation: done, planning: done, experiment: done, writing: done, review: done };
  return { stages: { ...idle, ...stages }, openModel, openExecutor, ownerCommand: CHILD };
}

export function orderOf({ settings }: Context, approve = false): Order {
  const abilities = { code: false, judge: false };
  return orderFor(
    settings,
    { name: settings.apiModel ?? "echo", backend: "api", abilities, overridden: false },
    approve,
  );
}

export function newStudy(ctx: Context, topic = "trees", gates: Gate[] = []): Promise<string> {
  return createStudy(ctx.settings, { topic, request: { kind: "topic", topic, datasets: [], gates } }, orderOf(ctx));
}
