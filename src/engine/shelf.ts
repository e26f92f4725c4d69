import type { Model } from "../inference/model.ts";
import { modelKey } from "../inference/open.ts";
import { untilAborted } from "../platform/abort.ts";
import type { Context, Progress } from "../platform/context.ts";
import { Interrupted } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import type { Engine } from "./engine.ts";
import { Turns } from "./turns.ts";

/** Long enough for the next study in the queue to find the model still loaded. */
const LINGER_MS = 5000;

interface Entry {
  opening: Promise<Model>;
  /** The studies that have used it, and have neither ended nor let it rest. */
  holders: Set<Context>;
  /** One for each call that is under way. They are told what the model reports. */
  callers: Context[];
  lingering?: NodeJS.Timeout;
  /** Where it runs, and who has been told. */
  placement?: { progress: Progress; told: WeakSet<Context> };
}

/** The models of all the studies that an owner runs. Each is opened once, and one local model is in memory at a time. */
export class Shelf {
  private readonly entries = new Map<string, Entry>();
  private readonly turns = new Turns<Model>((model) => model.close());
  private readonly closing = new AbortController();

  constructor(private readonly engine: Pick<Engine, "openModel">) {}

  /** `settings` name the model. An abort of the study returns at once, even from behind another study's call. */
  async use<T>(study: Context, settings: Settings, work: (model: Model) => Promise<T>): Promise<T> {
    const entry = this.entryFor(study, settings);
    clearTimeout(entry.lingering);
    entry.holders.add(study);
    if (entry.placement && !entry.placement.told.has(study)) {
      entry.placement.told.add(study);
      study.report(entry.placement.progress);
    }
    const call = async () => {
      const model = await entry.opening;
      return model.info.backend === "api" ? work(model) : this.turns.take(model, () => work(model));
    };
    try {
      return await untilAborted(call(), study.signal);
    } finally {
      entry.callers.splice(entry.callers.indexOf(study), 1);
    }
  }

  /** Unloads the models that no other study holds. */
  async rest(study: Context): Promise<void> {
    await Promise.all(this.letGo(study).map(unload));
  }

  release(study: Context): void {
    for (const entry of this.letGo(study)) entry.lingering = setTimeout(() => unload(entry), LINGER_MS).unref();
  }

  async close(): Promise<void> {
    this.closing.abort(new Interrupted());
    await Promise.all([...this.entries.values()].map(unload));
  }

  private letGo(study: Context): Entry[] {
    return [...this.entries.values()].filter(({ holders }) => holders.delete(study) && holders.size === 0);
  }

  private entryFor(study: Context, settings: Settings): Entry {
    const key = modelKey(settings);
    const known = this.entries.get(key);
    known?.callers.push(study);
    if (known) return known;
    const callers = [study];
    const report = (progress: Progress) => {
      if (progress.lasting) entry.placement = { progress, told: new WeakSet(callers) };
      for (const caller of new Set(callers)) caller.report(progress);
    };
    const opening = this.engine.openModel({ settings, report, signal: this.closing.signal });
    // Its callers get the failure, and the next study a new try.
    opening.catch(() => this.entries.delete(key));
    const entry: Entry = { opening, holders: new Set<Context>(), callers };
    this.entries.set(key, entry);
    return entry;
  }
}

async function unload({ opening, lingering }: Entry): Promise<void> {
  clearTimeout(lingering);
  const [opened] = await Promise.allSettled([opening]);
  if (opened.status === "fulfilled") await opened.value.close();
}
