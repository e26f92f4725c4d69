import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { gpuAccess, visibleGpus } from "./gpus.ts";
import { NotOnOffer } from "./layer-build.ts";
import { forgetRefusal, recordRefusal, thisMachine } from "./layer-fit.ts";
import { type Plan, reachOf } from "./layer-plan.ts";
import type { Python } from "./python.ts";
import { runConfined, type Sandbox, type SandboxKind } from "./sandbox.ts";

export interface Trying {
  kind: SandboxKind;
  python: Python;
  onGpu: boolean;
}

/** Returns only if the layer at `plan.path` does its real operation in the sandbox, and for `onGpu`, on one of the GPUs. */
export async function tryLayer(ctx: Context, plan: Plan, { kind, python, onGpu }: Trying): Promise<void> {
  const { name, acceptance, gpuAcceptance } = plan.manifest;
  const sandbox = { kind, python, ...reachOf(plan) };
  ctx.report({ label: `Trying the ${name} layer in the sandbox` });
  const problem = await runConfined(sandbox, acceptance, ctx.signal);
  if (problem !== null) {
    if (plan.adoption) {
      throw new Failure(
        `The environment ${plan.adoption.prefix} failed the test of the ${name} layer (sandbox: ${kind}):\n${problem}`,
        "Install what it lacks in the environment itself, not as editable, and adopt it again.",
      );
    }
    const other = plan.python.source === "own" ? "host" : "own";
    throw new Failure(
      `The ${name} layer was built for ${python.executable}, but failed its test (sandbox: ${kind}):\n${problem}`,
      `If the fault lies with that Python, set RESEARCH_PYTHON to "${other}". Then run \`research layers build ${name}\`.`,
    );
  }
  if (!onGpu || !gpuAcceptance) return;
  ctx.report({ label: `Trying the ${name} layer on the GPU` });
  const onGpus = await problemOnGpus(ctx, sandbox, gpuAcceptance);
  if (onGpus === null) return forgetRefusal(ctx.settings, plan.name);
  const failed = `The ${plan.build ? `${plan.build.name} build of the ` : ""}${name} layer failed its test on the GPU (${onGpus}).`;
  const again = `\`research layers build ${name}${plan.build ? ` --build ${plan.build.name}` : ""}\``;
  if (/out of memory|busy or unavailable/i.test(onGpus)) throw new Failure(failed, `Run ${again} when a GPU is free.`);
  if (plan.build) recordRefusal(ctx.settings, plan.name, thisMachine(), onGpus);
  throw new NotOnOffer(failed, `\`research doctor\` describes the driver. When it is mended, run ${again}.`);
}

/** Null as soon as one GPU passes, since an executor leaves out those that do not. Else the last line of the last error. */
async function problemOnGpus(ctx: Context, sandbox: Sandbox, code: string): Promise<string | null> {
  let last = "no GPU is visible";
  for (const gpu of visibleGpus().gpus) {
    const { readable, devices, environment } = gpuAccess([gpu]);
    const widened = {
      ...sandbox,
      devices,
      readable: [...(sandbox.readable ?? []), ...readable],
      environment: { ...sandbox.environment, ...environment },
    };
    const problem = await runConfined(widened, code, ctx.signal);
    if (problem === null) return null;
    const lines = problem.split("\n");
    last = lines.findLast((line) => /^[\w.]*Error\b/.test(line)) ?? lines.at(-1) ?? problem;
  }
  return last;
}
