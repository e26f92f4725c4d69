import type { Context } from "../platform/context.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { lockedOffline } from "../platform/policy.ts";
import { fallbackName, type Settings, serverOf } from "../platform/settings.ts";
import { openApi } from "./api.ts";
import { ApiServer } from "./api-server.ts";
import { validatingModel } from "./ask.ts";
import type { Model, StandIn } from "./model.ts";

/** Each new try may cost two loads, so a local model that has failed is left alone this long. */
const REST_MINUTES = 10;

export interface Fallback {
  name: string;
  server: ApiServer;
  /** Those with which `openModel` opens it by itself. */
  settings: Settings;
  /** It is on another machine, and this one is offline. */
  forbidden: boolean;
}

/** The fallback that the settings name. It contacts nothing. */
export function fallbackOf(given: Settings): Fallback | undefined {
  const name = fallbackName(given);
  if (!name) return undefined;
  const apiUrl = serverOf(given);
  if (!apiUrl) throw new BadInput("--fallback-model names a model on a server.", "Add --api-url.");
  const settings = { ...given, model: undefined, apiUrl, apiModel: name, roleUrl: undefined };
  const server = ApiServer.from({ ...settings, offline: false }) as ApiServer;
  return { name, server, settings, forbidden: server.remote && (given.offline || lockedOffline()) };
}

/** For whatever must be the local model's own work, such as the measure of its abilities. */
export function withoutFallback(ctx: Context): Context {
  return { ...ctx, settings: { ...ctx.settings, fallbackModel: undefined } };
}

/** A local model for which a server's answers while it fails. Until then the server hears nothing. */
export function withFallback(ctx: Context, local: Model, fallback: Fallback): Model {
  const pair = new Pair(ctx, local, fallback);
  return {
    ...local,
    async ask(request, signal, watch) {
      const { value: reply, standIn } = await pair.withEither((model) => model.ask(request, signal, watch), signal);
      return standIn ? { ...reply, exchanges: reply.exchanges.map((exchange) => ({ ...exchange, standIn })) } : reply;
    },
    context: async (signal) => (await pair.withEither((model) => model.context(signal), signal)).value,
  };
}

class Pair {
  private failed: { cause: string; until: number } | undefined;
  private spare: Model | undefined;

  constructor(
    private readonly ctx: Context,
    private readonly local: Model,
    private readonly fallback: Fallback,
  ) {}

  async withEither<T>(
    use: (model: Model) => Promise<T>,
    signal: AbortSignal,
  ): Promise<{ value: T; standIn?: StandIn }> {
    let cause = this.resting();
    if (cause === undefined) {
      try {
        return { value: await this.withLocal(use) };
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof Failure)) throw error;
        cause = this.noteFailure(error);
      }
    }
    const { name, server, settings } = this.fallback;
    try {
      // An administrator may have locked the machine since the model was opened.
      if (fallbackOf(settings)?.forbidden) throw new Failure("This machine is offline.", "Mend the local model.");
      this.spare ??= validatingModel(await openApi({ ...this.ctx, settings, signal }, server));
      return { value: await use(this.spare), standIn: { model: name, remote: server.remote, cause } };
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Failure)) throw error;
      this.failed = undefined;
      throw new Failure(`${cause}\nIts fallback failed too. ${error.message}`, error.remedy, { cause: error });
    }
  }

  private async withLocal<T>(use: (model: Model) => Promise<T>): Promise<T> {
    const { failed } = this;
    const value = await use(this.local);
    if (failed && failed === this.failed) {
      this.failed = undefined;
      this.ctx.report({ label: `${this.local.info.name} works again, and takes over from its fallback.` });
    }
    return value;
  }

  /** Why the local model is not to be asked now. */
  private resting(): string | undefined {
    return this.failed && Date.now() < this.failed.until ? this.failed.cause : undefined;
  }

  private noteFailure({ message: cause }: Failure): string {
    const { name, server } = this.fallback;
    const next = `Its prompts go to ${name} at ${server.address}, and it is tried again in ${REST_MINUTES} minutes.`;
    if (this.resting() === undefined) this.ctx.report({ label: `${cause}\n${next}` });
    this.failed = { cause, until: Date.now() + REST_MINUTES * 60_000 };
    return cause;
  }
}
