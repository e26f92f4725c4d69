import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { BadInput } from "../platform/errors.ts";

const DEFAULT_CONTEXT = 16_384;
/** Ollama's own default, beyond which it drops the start of a prompt without a word. */
const OLLAMA_CONTEXT = 4096;

const size = z.int().positive().optional().catch(undefined);
export const ListedModel = z.object({
  id: z.string(),
  owned_by: z.string().optional().catch(undefined),
  max_model_len: size,
  context_length: size,
  context_window: size,
  meta: z.object({ n_ctx: size }).optional().catch(undefined),
});
export type ListedModel = z.infer<typeof ListedModel>;

export function onlyModel(address: string, models: ListedModel[]): string {
  if (models.length === 1 && models[0]) return models[0].id;
  const names = models.map(({ id }) => id).join(", ");
  throw new BadInput(
    `The server at ${address} lists ${models.length || "no"} models.`,
    names ? `Name one with --api-model: ${names}.` : "Check --api-url, and name the model with --api-model.",
  );
}

export function contextOf(ctx: Context, name: string, listed: ListedModel | undefined): number {
  const stated = listed?.max_model_len ?? listed?.meta?.n_ctx ?? listed?.context_length ?? listed?.context_window;
  const known = stated ?? ctx.settings.apiContext;
  if (known) return known;
  const assumed = listed?.owned_by === "library" ? OLLAMA_CONTEXT : DEFAULT_CONTEXT;
  ctx.report({ label: `Assuming a context of ${assumed} tokens for ${name}; RESEARCH_API_CONTEXT sets another.` });
  return assumed;
}
