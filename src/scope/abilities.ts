import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Abilities } from "../evidence/question.ts";
import type { Ask, Exchange, Model } from "../inference/model.ts";
import type { Context } from "../platform/context.ts";
import { Failure, messageOf } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { withLock } from "../platform/lock.ts";
import type { Settings } from "../platform/settings.ts";
import { markCoding } from "./battery/code.ts";
import { openCodeRunner } from "./battery/code-runner.ts";
import { markJudging } from "./battery/judge.ts";
import { Mark } from "./battery/mark.ts";

/** Raise it when the battery or the record changes, and every model is measured again. */
const VERSION = 1;

const Marks = z.object({ code: Mark, judge: Mark });
type Marks = z.infer<typeof Marks>;

export function abilitiesPath(settings: Settings, identity: string): string {
  return join(settings.home, "abilities", `${identity}.json`);
}

/** What the battery found, if this model has taken it. `settings.abilities` is the caller's to apply. */
export function knownAbilities(settings: Settings, identity: string): Abilities | undefined {
  const path = abilitiesPath(settings, identity);
  if (!existsSync(path)) return undefined;
  try {
    const record: unknown = JSON.parse(readFileSync(path, "utf8"));
    if (z.object({ version: z.number() }).parse(record).version !== VERSION) return undefined;
    return granted(Marks.parse(record));
  } catch (error) {
    throw new Failure(
      `The record of this model's abilities, ${path}, cannot be read: ${messageOf(error)}`,
      "Run `research models check` to measure the model again.",
      { cause: error },
    );
  }
}

export async function measureAbilities(
  ctx: Context,
  model: Model,
  options: { again?: boolean } = {},
): Promise<Abilities> {
  const { identity } = model.info;
  // Of two commands that meet a new model at once, only one loads and measures it.
  return withLock(join(ctx.settings.home, "abilities.lock"), ctx.signal, async () => {
    const known = options.again ? undefined : knownAbilities(ctx.settings, identity);
    return known ?? granted(await runBattery(ctx, model));
  });
}

function granted(marks: Marks): Abilities {
  return { code: marks.code.passed, judge: marks.judge.passed };
}

async function runBattery(ctx: Context, model: Model): Promise<Marks> {
  const exchanges: (Exchange & { purpose: string })[] = [];
  const ask: Ask = async (purpose, request) => {
    const reply = await model.ask(request, ctx.signal);
    exchanges.push(...reply.exchanges.map((exchange) => ({ purpose, ...exchange })));
    return reply;
  };
  const runner = openCodeRunner(ctx);
  try {
    ctx.report({ label: `Checking whether ${model.info.name} can judge` });
    const judge = await markJudging(ask);
    ctx.report({ label: `Checking whether ${model.info.name} can code` });
    const code = await markCoding(ask, runner.run);
    const tokens = exchanges.reduce((sum, exchange) => sum + exchange.promptTokens + exchange.completionTokens, 0);
    const measured = new Date().toISOString();
    const record = { version: VERSION, model: model.info, measured, judge, code, tokens, exchanges };
    writeAtomic(abilitiesPath(ctx.settings, model.info.identity), prettyJson(record));
    return { code, judge };
  } finally {
    await runner.close();
  }
}
