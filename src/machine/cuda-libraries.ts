import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Settings } from "../platform/settings.ts";
import { systemLibraries } from "./libraries.ts";

/** The newest first, with the oldest driver that runs each. CUDA 13 dropped the cards before Turing. */
const RELEASES = [
  { cuda: 13, driver: 580, computeCapability: 7.5 },
  { cuda: 12, driver: 525, computeCapability: 0 },
];
const NEEDED = ["libcudart", "libcublas", "libcublasLt"];

export type CudaLibraries = { cuda: number; folders: string[] } | { problem: string };

/** The folders with the libraries that llama.cpp's CUDA build loads: the host's, or else those of a built layer. */
export function findCudaLibraries(
  { cache }: Pick<Settings, "cache">,
  { driverVersion, computeCapability }: { driverVersion?: string; computeCapability?: number },
  host = hostFolders(),
): CudaLibraries {
  const releases = RELEASES.filter(
    (one) =>
      !(Number.parseInt(driverVersion ?? "", 10) < one.driver) &&
      (computeCapability ?? Infinity) >= one.computeCapability,
  );
  if (releases.length === 0)
    return { problem: `NVIDIA's driver ${driverVersion} is too old for CUDA 12, which needs 525` };
  // An overlay holds packages that a method asked for, and llama.cpp runs outside the sandbox.
  const layers = within(join(cache, "layers"))
    .filter((layer) => !basename(layer).startsWith("overlay-"))
    .map((layer) => within(join(layer, "nvidia")).map((one) => join(one, "lib")));
  for (const { cuda } of releases) {
    for (const place of [host, ...layers]) {
      const folders = NEEDED.flatMap(
        (name) => place.find((folder) => existsSync(join(folder, `${name}.so.${cuda}`))) ?? [],
      );
      if (folders.length === NEEDED.length) return { cuda, folders: [...new Set(folders)] };
    }
  }
  const wanted = `libcudart and libcublas of CUDA ${releases.map(({ cuda }) => cuda).join(" or ")}`;
  return { problem: `${wanted} are neither on the host nor in a layer (\`research layers build torch\` brings them)` };
}

function hostFolders(): string[] {
  const { LD_LIBRARY_PATH = "", CUDA_PATH, CUDA_HOME } = process.env;
  const toolkits = [CUDA_PATH, CUDA_HOME, ...within("/usr/local").filter((path) => /\/cuda[^/]*$/.test(path))];
  return [
    ...LD_LIBRARY_PATH.split(":").filter(Boolean),
    ...systemLibraries().flatMap(({ name, path }) => (name.startsWith("libcu") ? [dirname(path)] : [])),
    ...toolkits.flatMap((toolkit) => (toolkit ? [join(toolkit, "lib64"), join(toolkit, "lib")] : [])),
  ];
}

function within(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder)
    .flatMap((name) => (name.startsWith(".") ? [] : [join(folder, name)]))
    .sort();
}
