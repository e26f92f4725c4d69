import { takeKeys } from "./platform/keys.ts";

const args = process.argv.slice(2);
takeKeys();

if (process.env.TEST_BINDING_CP === "true") {
  // node-llama-cpp tries a GPU build in a fork of this executable, where importing it is the test.
  // Its first message is lost unless the file that it names is the first thing that is loaded.
  await import(args[0] ?? "");
} else if (args[0] === "__worker" && args[1] === "llama") {
  await (await import("./inference/llama-worker.ts")).serve();
} else if (args[0] === "__worker" && args[1] === "onnx") {
  await (await import("./inference/onnx/worker.ts")).serve();
} else if (args[0] === "__worker" && args[1] === "embed") {
  await (await import("./inference/embed-worker.ts")).serve();
} else if (args[0] === "__worker" && args[1] === "press") {
  await (await import("./paper/press-worker.ts")).serve();
} else if (args[0] === "__worker" && args[1] === "library") {
  await (await import("./library/search/background.ts")).serve(args[2]);
} else {
  await (await import("./cli/run.ts")).runCommandLine(args);
}
