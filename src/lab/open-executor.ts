import { chooseModel, obtainModel } from "../inference/choose.ts";
import { embedderDownloadBytes, embedderIdentity, openEmbedder } from "../inference/embedder.ts";
import { Services, subjectContext } from "../inference/proxy/services.ts";
import { ensureWeights, weightsDownload } from "../inference/weights.ts";
import type { Context } from "../platform/context.ts";
import { BadInput } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import type { Executor } from "./executor.ts";
import { openExecutor } from "./local-executor.ts";
import type { Needs } from "./protocol.ts";
import { withProxy } from "./proxied-executor.ts";
import { openSlurmExecutor } from "./slurm/slurm-executor.ts";

/** An executor with all that a protocol needs. */
export async function openExecutorFor(ctx: Context, needs: Needs): Promise<Executor> {
  requireReachable(ctx, needs);
  const open = ctx.settings.executor === "slurm" ? openSlurmExecutor : openExecutor;
  if (needs.subject === "proxy") {
    const services = await Services.open(ctx);
    const { name, identity } = services.subject.info;
    const executor = withProxy(ctx, await openExecutor(ctx, needs), services);
    return withSubject(executor, name, [identity, embedderIdentity(ctx.settings)]);
  }
  if (needs.subject === "weights") {
    const { name, path, hash } = await ensureWeights(ctx, ctx.settings.subjectModel);
    const executor = await open(ctx, needs);
    const run: Executor["run"] = (job, signal) => executor.run({ ...job, weights: { name, path } }, signal);
    return withSubject({ ...executor, run }, name, [hash]);
  }
  return open(ctx, needs);
}

/** What `ensureSubject` would download. A study's own model and the embedder are among it if the trials use them. */
export async function subjectDownloads(ctx: Context, needs: Needs): Promise<{ what: string; bytes: number }[]> {
  const wanted = [];
  if (needs.subject === "weights") {
    const { name, bytes } = await weightsDownload(ctx, ctx.settings.subjectModel);
    wanted.push({ what: `the weights of ${name}`, bytes });
  }
  if (needs.subject === "proxy") {
    const { name, downloadBytes } = await chooseModel(subjectContext(ctx));
    wanted.push({ what: `the model ${name}`, bytes: downloadBytes });
    wanted.push({ what: "the embedding model", bytes: embedderDownloadBytes(ctx.settings) });
  }
  return wanted.filter(({ bytes }) => bytes > 0);
}

/** Fetches the model under study, or checks that its server answers. */
export async function ensureSubject(ctx: Context, needs: Needs): Promise<void> {
  requireReachable(ctx, needs);
  if (needs.subject === "weights") await ensureWeights(ctx, ctx.settings.subjectModel);
  if (needs.subject !== "proxy") return;
  const own = subjectContext(ctx);
  const { name, backend } = await chooseModel(own);
  if (backend === "onnx") {
    throw new BadInput(
      `${name} is an ONNX model, which an experiment cannot study.`,
      "Give --subject-model a GGUF model.",
    );
  }
  if (backend !== "api") await obtainModel(own);
  await (await openEmbedder(ctx)).close();
}

function requireReachable({ settings }: Context, { subject }: Needs): void {
  if (settings.executor !== "slurm" || subject !== "proxy") return;
  throw new BadInput(
    "This protocol's trials talk to a language model through a socket on this machine, which Slurm's nodes cannot reach.",
    "Use --executor local. On a cluster, run the whole command inside a job: `srun research …`.",
  );
}

function withSubject(executor: Executor, subject: string, identities: string[]): Executor {
  const { environment } = executor;
  return { ...executor, environment: { ...environment, subject, hash: hashOf([environment.hash, ...identities]) } };
}
