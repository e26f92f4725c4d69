import type { Tag } from "../../machine/arbiter/claims.ts";
import type { Context } from "../../platform/context.ts";
import { hashOf } from "../../platform/hash.ts";
import { ApiServer } from "../api-server.ts";
import { chooseModel, obtainModel } from "../choose.ts";
import { LocalSubject } from "./local-subject.ts";
import type { Body, Endpoint, Errand, Generated, Subject } from "./subject.ts";
import { Upstream } from "./upstream.ts";
import { Vectors } from "./vectors.ts";

const CACHED_CHARACTERS = 64 * 2 ** 20;

/** The settings under which the usual choice of a model falls on the subject. */
export function subjectContext(ctx: Context): Context {
  const { subjectModel: model } = ctx.settings;
  return model ? { ...ctx, settings: { ...ctx.settings, model, apiUrl: undefined, apiModel: undefined } } : ctx;
}

/** What the proxies of one executor's trials share. */
export class Services {
  readonly vectors: Vectors;
  private readonly replies = new Map<string, string>();
  private characters = 0;

  /** Pulls a local subject if need be. */
  static async open(ctx: Context): Promise<Services> {
    const server = ApiServer.from(ctx.settings);
    const upstream = server && new Upstream(ctx, server);
    if (upstream && !ctx.settings.subjectModel) {
      return new Services(ctx, upstream.asSubject(await chooseModel(ctx)), upstream);
    }
    const { info, path } = await obtainModel(subjectContext(ctx));
    return new Services(ctx, new LocalSubject(ctx, info, path), upstream);
  }

  private constructor(
    ctx: Context,
    readonly subject: Subject,
    readonly upstream: Upstream | undefined,
  ) {
    this.vectors = new Vectors(ctx);
  }

  /** Loads the subject, so that no trial's clock runs meanwhile, and keeps it loaded until the trial is over. */
  withSubject<T>(trial: () => Promise<T>, signal: AbortSignal, tag?: Tag): Promise<T> {
    const { subject } = this;
    const work = (): Promise<T> => subject.ready().then(trial);
    return subject instanceof LocalSubject ? subject.keep(work, signal, tag) : work();
  }

  /** A request that is greedy or seeded is answered as it was before. Nothing is stored, so a rerun asks again. */
  async generate(endpoint: Endpoint, body: Body, errand: Errand): Promise<Generated> {
    const greedy = body.temperature === 0;
    if (!greedy && typeof body.seed !== "number") return this.subject.generate(endpoint, body, errand);
    const key = hashOf([endpoint, { ...body, model: undefined, seed: greedy ? undefined : body.seed }]);
    const known = this.replies.get(key);
    if (known) return JSON.parse(known);
    const generated = await this.subject.generate(endpoint, body, errand);
    return JSON.parse(this.replies.get(key) ?? this.remember(key, JSON.stringify(generated)));
  }

  /** Frees the models' memory, and keeps the replies. */
  async rest(): Promise<void> {
    await Promise.all([this.subject.close(), this.vectors.close()]);
  }

  private remember(key: string, reply: string): string {
    this.replies.set(key, reply);
    this.characters += reply.length;
    for (const [oldest, { length }] of this.replies) {
      if (this.characters <= CACHED_CHARACTERS) break;
      this.replies.delete(oldest);
      this.characters -= length;
    }
    return reply;
  }
}
