import type { Model } from "../../inference/model.ts";
import { openModel } from "../../inference/open.ts";
import type { Context } from "../../platform/context.ts";
import { explain } from "../../platform/system-errors.ts";
import { GpuSteps } from "./steps.ts";

/** Each step, in order, with those that must have passed before it. */
const NEEDS = {
  driver: [],
  layer: ["driver"],
  sandbox: ["layer"],
  isolation: ["sandbox"],
  model: ["driver"],
  eviction: ["sandbox", "model"],
  retry: ["sandbox"],
} as const;

export interface GpuStep {
  name: keyof typeof NEEDS;
  result: "ok" | "failed" | "not run";
  detail: string;
  remedy?: string;
}

/** Takes the path of a real study on this machine's GPUs. It builds the layer and pulls the model if need be. */
export async function checkGpus(
  ctx: Context,
  layer: string,
  open: (ctx: Context) => Promise<Model> = openModel,
): Promise<GpuStep[]> {
  const steps = new GpuSteps(ctx, layer, open);
  const done: GpuStep[] = [];
  const take = async (name: GpuStep["name"]): Promise<Omit<GpuStep, "name">> => {
    const missing = NEEDS[name].find((needed) => done.find((step) => step.name === needed)?.result !== "ok");
    if (missing) return { result: "not run", detail: `it needs the step "${missing}"` };
    ctx.report({ label: `Checking: ${name}` });
    try {
      const found = await steps[name]();
      return typeof found === "string" ? { result: "ok", detail: found } : { result: "not run", detail: found.notRun };
    } catch (error) {
      ctx.signal.throwIfAborted();
      const { message, remedy } = explain(error);
      return { result: "failed", detail: message, remedy };
    }
  };
  try {
    for (const name of Object.keys(NEEDS) as GpuStep["name"][]) done.push({ name, ...(await take(name)) });
    return done;
  } finally {
    await steps.close();
  }
}
