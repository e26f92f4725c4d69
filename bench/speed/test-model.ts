import { availableParallelism } from "node:os";
import { obtainModel } from "../../src/inference/choose.ts";
import { temporaryHome } from "./measure.ts";

/** A new home with every core, and the model that RESEARCH_MODEL names or else the test model. */
export async function homeWithModel() {
  const model = process.env.RESEARCH_MODEL ?? "smollm2-360m";
  const ctx = temporaryHome({ model, cores: availableParallelism() });
  return { ctx, ...(await obtainModel(ctx)), [Symbol.dispose]: ctx[Symbol.dispose] };
}
