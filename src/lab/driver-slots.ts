import { z } from "zod";
import { arbiterOf } from "../machine/arbiter/arbiter.ts";
import { CUDA_CONTEXT_MB, TRIALS_PER_GPU } from "../machine/arbiter/placement.ts";
import { type Gpu, NO_GPU, visibleGpus } from "../machine/gpus.ts";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import type { Settings } from "../platform/settings.ts";
import { Driver, type Workplace } from "./driver.ts";

export const Scripted = z.object({
  outcome: z.object({ status: z.enum(["ok", "failed"]), message: z.string().default("") }),
  log: z.string(),
});

/** The GPUs that an executor's trials may be given, and how many each takes. None: they run on the CPU. */
export interface TrialGpus {
  gpus: Gpu[];
  each: number;
}

const ON_CPU: TrialGpus = { gpus: [], each: 0 };
const TEST_MB = 2 * CUDA_CONTEXT_MB;

/** Tests each GPU in the sandbox, and reports where trials will run, with the reason if a GPU was wanted and is not had. */
export async function chooseGpus(
  ctx: Context,
  workplace: Workplace,
  perTrial: number,
  among?: Gpu[],
): Promise<TrialGpus> {
  if (perTrial === 0) return ON_CPU;
  const { gpus: all, problem = NO_GPU } = visibleGpus();
  const visible = among ?? all;
  const onCpu = (reason: string): TrialGpus => {
    ctx.report({ label: `Trials run on the CPU: ${reason}.` });
    return ON_CPU;
  };
  if (visible.length === 0) return onCpu(problem);
  const { layer } = workplace;
  const test = layer.manifests.find(({ gpuAcceptance }) => gpuAcceptance)?.gpuAcceptance;
  if (!layer.gpu || !test) return onCpu(`the layer ${layer.name} cannot use a GPU`);

  // A process can use several cards, but only one MIG instance.
  const cards = visible.filter(({ mig }) => !mig);
  const gpus: Gpu[] = [];
  for (const gpu of perTrial > 1 && cards.length > 0 ? cards : visible) {
    // Once every core has its GPUs, another kind would only change the environment's hash.
    if (gpus.length >= perTrial * ctx.settings.cores && !gpus.some(({ name }) => name === gpu.name)) continue;
    const failure = await tryGpu(ctx, workplace, gpu, test);
    if (failure === null) gpus.push(gpu);
    else ctx.report({ label: `${gpu.name} (${gpu.uuid}) failed its test in the sandbox: ${failure}` });
  }
  if (gpus.length === 0) return onCpu("no GPU passed its test");
  ctx.report({
    label: `Trials run on ${gpus.length === 1 ? "the GPU" : `${gpus.length} GPUs`} (cuda, ${namesOf(gpus)}).`,
  });
  return { gpus, each: gpus.some(({ mig }) => mig) ? 1 : Math.min(perTrial, gpus.length) };
}

/** How many trials can run at once, if each needs this much. With no figure, each has its GPUs to itself. */
export function slotsOf({ cores }: Settings, { gpus, each }: TrialGpus, needMb: number | undefined): number {
  if (gpus.length === 0) return cores;
  const on = ({ memoryMb }: Gpu): number => Math.min(TRIALS_PER_GPU, Math.floor(memoryMb / (needMb ?? memoryMb))) || 1;
  return Math.min(cores, Math.floor(gpus.reduce((sum, gpu) => sum + on(gpu), 0) / each));
}

export function namesOf(gpus: Gpu[]): string {
  return [...new Set(gpus.map(({ name }) => name))].sort().join(", ");
}

/** Null when the test passes in a process that is forked and confined as a trial is, else its last words. */
async function tryGpu(ctx: Context, workplace: Workplace, gpu: Gpu, test: string): Promise<string | null> {
  const arbiter = arbiterOf(ctx.settings);
  const key = hashOf([workplace.layer.hash, workplace.kind, test, gpu.uuid]);
  if (arbiter.passed.has(key)) return null;
  const onWait = (reason: string): void => ctx.report({ label: `Waiting to test ${gpu.name}: ${reason}.` });
  const lease = await arbiter.gpus.lease({ kind: "trial", gpus: [gpu], needMb: TEST_MB, onWait }, ctx.signal);
  let driver: Driver | undefined;
  try {
    driver = new Driver(workplace, {}, [gpu]);
    const script = { files: { "accept_gpu.py": test }, entry: "accept_gpu.py" };
    const { outcome, log } = Scripted.parse(await driver.ask("script", script, ctx.signal));
    if (outcome.status === "failed") {
      const crowded = gpu.memoryMb - lease.foreignMb < TEST_MB ? "other programs hold its memory: " : "";
      return crowded + (outcome.message || (log.trim().split("\n").at(-1) ?? ""));
    }
    arbiter.passed.add(key);
    return null;
  } catch (error) {
    if (ctx.signal.aborted || !(error instanceof Failure)) throw error;
    return error.message;
  } finally {
    await driver?.close();
    lease.release();
  }
}
