import { z } from "zod";
import { type Fallback, fallbackOf, withoutFallback } from "../inference/fallback.ts";
import type { Model } from "../inference/model.ts";
import { openModel } from "../inference/open.ts";
import { chooseRoles } from "../inference/roles.ts";
import type { Context } from "../platform/context.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import type { OtherRole } from "../platform/roles.ts";
import { knownAbilities, measureAbilities } from "../scope/abilities.ts";
import type { RecordedModel, StudyRecord } from "../store/study-record.ts";

const NO_ABILITIES = { code: false, judge: false };

/** Opens and measures the author's model, then each role's, one at a time. An `earlier` one keeps its abilities. */
export async function checkModels(ctx: Context, earlier?: StudyRecord["model"]): Promise<StudyRecord["model"]> {
  const { roles: earlierRoles, ...earlierAuthor } = earlier ?? {};
  const fallback = usableFallback(ctx);
  const check = (own: Context, before: Partial<RecordedModel> | undefined, isRole: boolean) =>
    withOpened(own, async (model) => {
      const { name, backend, identity } = model.info;
      try {
        if (isRole) await requireAnswer(ctx, model);
        return { identity, player: await describe(ctx, model, before) };
      } catch (error) {
        ctx.signal.throwIfAborted();
        if (!fallback || backend === "api" || !(error instanceof Failure)) throw error;
        const player = recorded(ctx, model, before);
        const untested = ` ${name} could not be tested, so the study trusts no model to code or judge in its place.`;
        ctx.report({
          label: `${error.message}\nGoing on, with ${fallback.name} as its fallback.${player ? "" : untested}`,
        });
        await withOpened({ ...ctx, settings: fallback.settings }, (spare) => requireAnswer(ctx, spare));
        return {
          identity,
          player: player ?? { name, backend, abilities: NO_ABILITIES, overridden: false, untested: true },
        };
      }
    });
  const { identity, player: author } = await check(ctx, earlierAuthor, false);
  const checked = new Map([[identity, author]]);
  const roles: Partial<Record<OtherRole, RecordedModel>> = {};
  for (const { role, choice, settings } of await chooseRoles(ctx)) {
    // The same weights under another file name are still the same model.
    const tryRole = () =>
      check({ ...ctx, settings }, earlierRoles?.[role], true).catch((cause: unknown) => {
        if (ctx.signal.aborted || !(cause instanceof Failure)) throw cause;
        const Kind = cause instanceof BadInput ? BadInput : Failure;
        throw new Kind(
          `The ${role}, ${choice.name}, cannot be used. ${cause.message}`,
          `${cause.remedy} Or change --role.`,
          { cause },
        );
      });
    const player = checked.get(choice.identity) ?? (await tryRole()).player;
    checked.set(choice.identity, player);
    roles[role] = player;
    if (role !== "summariser" && !player.abilities.judge)
      ctx.report({ label: `The ${role}, ${player.name}, cannot judge, so it will approve and reject nothing.` });
  }
  for (const player of checked.values()) if (fallback) await requireEqual(ctx, fallback, player);
  return Object.keys(roles).length > 0 ? { ...author, roles } : author;
}

function usableFallback(ctx: Context): Fallback | undefined {
  const fallback = fallbackOf(ctx.settings);
  if (!fallback?.forbidden) return fallback;
  ctx.report({ label: `Offline, the fallback at ${fallback.server.address} is not used.` });
  return undefined;
}

/** A fallback is asked whatever the local model would have been, so it must have earned the same trust. */
async function requireEqual(ctx: Context, fallback: Fallback, local: RecordedModel): Promise<void> {
  const needed = (["code", "judge"] as const).filter((ability) => local.abilities[ability]);
  if (local.backend === "api" || local.overridden || needed.length === 0) return;
  const abilities =
    knownAbilities(ctx.settings, fallback.server.infoOf(fallback.name).identity) ??
    (await withOpened({ ...ctx, settings: fallback.settings }, (spare) => measureAbilities(ctx, spare)));
  const lacking = needed.filter((ability) => !abilities[ability]);
  if (lacking.length === 0) return;
  const shared = needed.filter((ability) => abilities[ability]).join() || "none";
  throw new BadInput(
    `${local.name} is trusted to ${lacking.join(" and ")}, and its fallback, ${fallback.name}, failed the tests for that.`,
    `Name a more able --fallback-model, or "none"; or trust both with less: --abilities ${shared}.`,
  );
}

async function withOpened<T>(ctx: Context, use: (model: Model) => Promise<T>): Promise<T> {
  const model = await openModel(withoutFallback(ctx));
  try {
    return await use(model);
  } finally {
    await model.close();
  }
}

/** A role may first be needed hours into a study. What the model says does not matter: one that is not there throws. */
async function requireAnswer({ signal }: Context, model: Model): Promise<void> {
  const messages = [{ role: "user" as const, content: "Say that you are ready." }];
  await model.ask({ messages, schema: z.string(), maxTokens: 8, paragraph: true }, signal);
}

async function describe(ctx: Context, model: Model, earlier?: Partial<RecordedModel>): Promise<RecordedModel> {
  const { name, backend } = model.info;
  return (
    recorded(ctx, model, earlier) ?? {
      name,
      backend,
      abilities: await measureAbilities(ctx, model, {}),
      overridden: false,
    }
  );
}

/** Undefined if the model must be tested. */
function recorded(
  { settings }: Context,
  { info }: Model,
  earlier: Partial<RecordedModel> = {},
): RecordedModel | undefined {
  const { name, backend, identity } = info;
  if (settings.abilities) return { name, backend, abilities: settings.abilities, overridden: true };
  const same = earlier.name === name && earlier.backend === backend && !earlier.overridden;
  const abilities = (same && earlier.abilities) || knownAbilities(settings, identity);
  return (
    abilities && { name, backend, abilities, overridden: false, ...(same && earlier.untested && { untested: true }) }
  );
}
