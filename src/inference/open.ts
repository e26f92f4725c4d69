import type { Context } from "../platform/context.ts";
import { hashOf } from "../platform/hash.ts";
import { fallbackName, type Settings, serverOf } from "../platform/settings.ts";
import { openApi } from "./api.ts";
import { ApiServer } from "./api-server.ts";
import { validatingModel } from "./ask.ts";
import { obtainModel } from "./choose.ts";
import { fallbackOf, withFallback } from "./fallback.ts";
import { LlamaBackend } from "./llama.ts";
import type { Model } from "./model.ts";
import { OnnxBackend } from "./onnx/backend.ts";

/** Pulls a local model if need be, or checks that the server answers. Weights load on first use. */
export async function openModel(ctx: Context): Promise<Model> {
  const server = ApiServer.from(ctx.settings);
  if (server) return validatingModel(await openApi(ctx, server));
  const fallback = fallbackOf(ctx.settings);
  const { info, path } = await obtainModel(ctx);
  const local = validatingModel(
    info.backend === "onnx" ? new OnnxBackend(ctx, info, path) : new LlamaBackend(ctx, info, path),
  );
  return fallback && !fallback.forbidden ? withFallback(ctx, local, fallback) : local;
}

/** Equal for settings that may share one opened model. It is a hash, since the key is part of it. */
export function modelKey(settings: Settings): string {
  const { apiUrl, apiModel, apiKey, apiContext, offline, model, home, cache, cores } = settings;
  const server = { url: serverOf(settings), apiKey, apiContext, offline };
  if (apiUrl) return hashOf({ server, apiModel });
  const fallback = fallbackName(settings);
  return hashOf({ model, home, cache, cores, fallback: fallback && { server, fallback } });
}
