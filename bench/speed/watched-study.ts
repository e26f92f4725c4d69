import { attend } from "../../src/engine/attend.ts";
import { createStudy } from "../../src/engine/create.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { orderFor } from "../../src/engine/order.ts";
import { preflight } from "../../src/engine/preflight.ts";
import { engine } from "../../src/engine/product.ts";
import { validatingModel } from "../../src/inference/ask.ts";
import type { Call } from "../../src/inference/backend.ts";
import { chooseModel } from "../../src/inference/choose.ts";
import { LlamaBackend } from "../../src/inference/llama.ts";
import { timed } from "./measure.ts";
import { homeWithModel } from "./test-model.ts";

const TOPIC = "Does oversampling hurt probability calibration on imbalanced data?";

/** The time in which at least one piece of work was under way. */
class Busy {
  seconds = 0;
  private open = 0;
  private since = 0;

  async during<T>(work: () => Promise<T>): Promise<T> {
    if (this.open++ === 0) this.since = performance.now();
    try {
      return await work();
    } finally {
      if (--this.open === 0) this.seconds += (performance.now() - this.since) / 1000;
    }
  }
}

/** In seconds. `own` is the time in which neither the model nor a trial was at work. */
export interface Watched {
  whole: number;
  model: number;
  trials: number;
  own: number;
  besideLoading: number;
  calls: Call[];
}

export async function watchStudy(): Promise<Watched> {
  using lab = await homeWithModel();
  const { ctx, info, path } = lab;
  const [model, trials, either] = [new Busy(), new Busy(), new Busy()];
  const during = <T>(busy: Busy, work: () => Promise<T>) => either.during(() => busy.during(work));
  const calls: Call[] = [];
  const loading = { began: Number.NaN, ended: Number.NaN, firstCall: Number.NaN };
  const watched: Engine = {
    ...engine,
    async openModel(opening) {
      const backend = new LlamaBackend(opening, info, path);
      return validatingModel({
        info,
        close: () => backend.close(),
        async contextSize(signal) {
          loading.began ||= performance.now();
          const size = await during(model, () => backend.contextSize(signal));
          loading.ended ||= performance.now();
          return size;
        },
        complete(call, ...rest) {
          calls.push(call);
          loading.firstCall ||= performance.now();
          return during(model, () => backend.complete(call, ...rest));
        },
      });
    },
    async openExecutor(...given) {
      const executor = await engine.openExecutor(...given);
      return { ...executor, run: (job, signal) => during(trials, () => executor.run(job, signal)) };
    },
  };

  const request = { kind: "topic" as const, topic: TOPIC, datasets: [], gates: [] };
  const order = orderFor(ctx.settings, await preflight(ctx, request, { choice: await chooseModel(ctx) }));
  const { seconds: whole } = await timed(async () => {
    const id = await createStudy(ctx.settings, { topic: TOPIC, request }, order);
    const { state, ending } = await attend(ctx, watched, id, order);
    if (state !== "finished") throw new Error(`The study did not finish: ${ending?.cause}`);
  });
  const besideLoading = (Math.min(loading.ended, loading.firstCall) - loading.began) / 1000;
  return { whole, model: model.seconds, trials: trials.seconds, own: whole - either.seconds, besideLoading, calls };
}
