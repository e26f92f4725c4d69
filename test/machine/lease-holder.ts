import { openExecutor } from "../../src/lab/local-executor.ts";

const { settings, job } = JSON.parse(process.argv[2] ?? "");
const { signal } = new AbortController();
const executor = await openExecutor({ settings, signal, report() {} }, { layer: "fake", gpus: 1 });
await executor.run(job, signal);
