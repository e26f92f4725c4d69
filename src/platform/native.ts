import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { requireExecutable } from "./disk.ts";
import { packFolder } from "./packs.ts";

interface NativePackages {
  "node-llama-cpp": typeof import("node-llama-cpp");
  "@huggingface/transformers": typeof import("@huggingface/transformers");
  "@myriaddreamin/typst-ts-node-compiler": typeof import("@myriaddreamin/typst-ts-node-compiler");
}

/** Each has a pack of its own, so that a command unpacks only what it uses. */
export const NATIVE_PACKS: Record<keyof NativePackages, string> = {
  "node-llama-cpp": "llama",
  "@huggingface/transformers": "onnx",
  "@myriaddreamin/typst-ts-node-compiler": "typst",
};

export const GPU_BUILDS = ["cuda", "vulkan"] as const;
export type GpuBuild = (typeof GPU_BUILDS)[number];

/** The GPU builds of llama.cpp that are packed in this executable, or installed in this checkout. */
export function llamaGpuBuilds(): GpuBuild[] {
  const root = Bun.isStandaloneExecutable ? packFolder(NATIVE_PACKS["node-llama-cpp"]) : join(import.meta.dir, "../..");
  return GPU_BUILDS.filter((build) => existsSync(join(root, `node_modules/@node-llama-cpp/linux-x64-${build}`)));
}

/** Loads a package that holds native code. Such code cannot be bundled, so the executable runs it from the cache. */
export async function importNative<Name extends keyof NativePackages>(name: Name): Promise<NativePackages[Name]> {
  if (!Bun.isStandaloneExecutable) return await import(name);
  const folder = packFolder(NATIVE_PACKS[name]);
  requireExecutable(dirname(folder));
  return await import(Bun.resolveSync(name, folder));
}
