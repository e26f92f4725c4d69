import { tmpdir } from "node:os";
import type { Model } from "../inference/model.ts";
import { LOCAL, ON_SERVER, settingsOfModel } from "../inference/roles.ts";
import type { Executor } from "../lab/executor.ts";
import type { Needs } from "../lab/protocol.ts";
import type { Context } from "../platform/context.ts";
import { fullDisk } from "../platform/disk.ts";
import { messageOf } from "../platform/errors.ts";
import type { Role } from "../platform/roles.ts";
import type { Settings } from "../platform/settings.ts";
import { maskSecrets } from "../store/secrets.ts";
import type { Budgets } from "./budgets.ts";
import type { Engine } from "./engine.ts";
import type { Shift } from "./shift.ts";

/** What a trial wrote is gone by the time that it has failed, so a disk that it found full has some room again. */
const LOW_BYTES = 100e6;

/** A study's executor, opened when it is first needed, and its share of the owner's models. */
export class Resources {
  private openingExecutor: Promise<Executor> | undefined;

  constructor(
    private readonly ctx: Context,
    private readonly engine: Engine,
    private readonly shift: Shift,
    private readonly budgets: Pick<Budgets, "within">,
  ) {}

  withModel<T>(role: Role, use: (model: Model) => Promise<T>): Promise<T> {
    const { ctx, shift, budgets } = this;
    const metered = (model: Model) =>
      use({ ...model, ask: (request, ...rest) => budgets.within(request, () => model.ask(request, ...rest)) });
    return shift.work(() => shift.shelf.use(ctx, this.settingsOf(role), metered), ctx.signal);
  }

  /** Roles that name one model share it. */
  private settingsOf(role: Role): Settings {
    const { settings } = this.ctx;
    const authors = settings.apiUrl ? ON_SERVER + settings.apiModel : LOCAL + settings.model;
    const name = (role === "author" ? undefined : settings.role?.[role]) ?? authors;
    return name === authors ? settings : settingsOfModel(settings, name);
  }

  /** A study has one protocol, so the first call's needs are those of all. */
  async executor(needs: Needs): Promise<Executor> {
    this.ctx.signal.throwIfAborted();
    this.openingExecutor ??= this.engine.openExecutor(this.ctx, needs).then((opened) => {
      const executor = masked(mindingDisk(opened, this.ctx), this.ctx);
      return { ...executor, run: (job, signal) => this.shift.work(() => executor.run(job, signal), signal) };
    });
    return this.openingExecutor;
  }

  restModel(): Promise<void> {
    return this.shift.shelf.rest(this.ctx);
  }

  async close(): Promise<void> {
    this.shift.shelf.release(this.ctx);
    // A failure to open has already reached whoever asked for it.
    const [opened] = await Promise.allSettled([this.openingExecutor]);
    if (opened.status === "fulfilled") await opened.value?.close();
  }
}

/** A trial that ran out of disk has no outcome: recorded as failed, it would never be run again. */
function mindingDisk(executor: Executor, { settings: { home } }: Context): Executor {
  function blameDisk(message: string): void {
    if (!message.includes("No space left on device")) return;
    const full = fullDisk(home, LOW_BYTES) ?? fullDisk(tmpdir(), LOW_BYTES);
    if (full) throw full;
  }
  return {
    ...executor,
    async run(job, signal) {
      const result = await executor.run(job, signal).catch((error: unknown) => {
        blameDisk(messageOf(error));
        throw error;
      });
      if (result.outcome.status === "failed") blameDisk(result.outcome.message);
      return result;
    },
  };
}

/** What a method prints or raises goes into logs and the ledger, where a secret would block every later commit. */
function masked(executor: Executor, { settings: { apiKey } }: Context): Executor {
  return {
    ...executor,
    async run(job, signal) {
      const { outcome, log } = await executor.run(job, signal);
      if (outcome.status === "ok") return { outcome, log: await maskSecrets(log, apiKey) };
      return maskSecrets({ outcome, log }, apiKey);
    },
    async inspect(...given) {
      const inspection = await executor.inspect(...given);
      return inspection.ok ? inspection : maskSecrets(inspection, apiKey);
    },
    script: async (...given) => maskSecrets(await executor.script(...given), apiKey),
    async install(...given) {
      const installed = await executor.install(...given);
      return installed.ok ? installed : maskSecrets(installed, apiKey);
    },
  };
}
