import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { attend } from "../../src/engine/attend.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { orderFor } from "../../src/engine/order.ts";
import { openModel } from "../../src/inference/open.ts";
import { workspaceOf } from "../../src/store/studies.ts";
import { newStudy, scripted } from "../engine/script.ts";
import { user, watchedContext, workersOf } from "../inference/support.ts";
import { temporaryFolder } from "../support/context.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";

const LONG = { messages: user("Go."), schema: z.object({ text: z.string().min(400).max(400) }), maxTokens: 2000 };

test("a model's worker that is killed in the middle of a reply costs that reply and no more", async () => {
  const model = join(temporaryFolder(), "random.gguf");
  await writeRandomGguf(model);
  const ctx = watchedContext({ model, cores: 1 });
  const abilities = { code: false, judge: false };
  const order = orderFor(ctx.settings, { name: "random", backend: "llama", abilities, overridden: false });
  const answers: unknown[] = [];
  const killed = new Set<number>();
  let toKill = 0;
  const killMidReply = (text: string) => {
    const [worker] = workersOf(process.pid, "llama");
    if (text === "" || !worker || killed.has(worker) || killed.size >= toKill) return;
    killed.add(worker);
    process.kill(worker, "SIGKILL");
  };
  const engine: Engine = {
    ...scripted({
      async ideation(study) {
        answers.push(await study.ask("writer", LONG));
        return { next: "done" };
      },
    }),
    async openModel(own) {
      const real = await openModel(own);
      const ask: typeof real.ask = (request, signal) => real.ask(request, signal, killMidReply);
      return { info: real.info, ask, context: (signal) => real.context(signal), close: () => real.close() };
    },
  };

  await attend(ctx, engine, await newStudy(ctx), order);
  const id = await newStudy(ctx);
  toKill = 3;
  expect(await attend(ctx, engine, id, order)).toMatchObject({
    state: "stopped",
    ending: { cause: expect.stringMatching(/failed twice.*SIGKILL/), remedy: expect.stringContaining("memory") },
  });
  expect((await attend(ctx, engine, id, order)).state).toBe("finished");
  expect(killed.size).toBe(3);
  expect(ctx.said()).toContain("is being restarted");
  expect(answers).toEqual([{ ok: true, value: { text: expect.any(String) } }, answers[0]]);
  expect(readdirSync(join(workspaceOf(ctx.settings.home, id), "transcript"))).toHaveLength(1);
  expect(workersOf(process.pid, "llama")).toEqual([]);
});
