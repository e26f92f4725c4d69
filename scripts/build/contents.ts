import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const DATA_FOLDERS = ["protocols", "models", "env-layers", "library", "skills", "src", "views/styles", "views/scripts"];
const NOT_DATA = /^(?!views\/).*\.ts$|(^|\/)(__pycache__|\.mypy_cache|\.ruff_cache)\//;

/** The builds of llama.cpp in each flavour. A GPU flavour falls back to the CPU. */
export const FLAVOURS = {
  cpu: ["linux-x64"],
  vulkan: ["linux-x64", "linux-x64-vulkan"],
  cuda: ["linux-x64", "linux-x64-cuda", "linux-x64-cuda-ext"],
};
export type Flavour = keyof typeof FLAVOURS;

/** What serves only browsers, other systems, editors, or compiling llama.cpp. */
const UNUSED_PACKAGES = ["onnxruntime-web"];
const UNUSED_FILES = /\.(map|d\.[cm]?ts)$|gitRelease\.bundle$|^bin\/napi-v\d+\/(?!linux\/x64\/)|^node_modules\//;

/** What `assetPath` can serve, relative to the root. */
export function assetFiles(root: string): string[] {
  return DATA_FOLDERS.flatMap((folder) => filesUnder(root, folder)).filter((path) => !NOT_DATA.test(path));
}

/** The unmodified files of a package and of all that it depends on, relative to the root. */
export function packageFiles(root: string, name: string, flavour: Flavour): string[] {
  const wanted = (dependency: string): boolean =>
    dependency.startsWith("@node-llama-cpp/")
      ? FLAVOURS[flavour].some((build) => dependency === `@node-llama-cpp/${build}`)
      : !UNUSED_PACKAGES.includes(dependency);
  const folders = new Set([join(root, "node_modules", name)]);
  for (const folder of folders) {
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies }).filter(wanted)) {
      const found = locate(root, dependency, folder);
      if (found) folders.add(found);
      else if (dependency.startsWith("@node-llama-cpp/") || !optionalDependencies?.[dependency]) {
        throw new Error(`${dependency} is not installed. For a GPU flavour, build with RESEARCH_GPU_BUILDS=1.`);
      }
    }
  }
  return [...folders].flatMap((folder) =>
    filesUnder(folder, ".")
      .filter((path) => !UNUSED_FILES.test(path))
      .map((path) => relative(root, join(folder, path))),
  );
}

function locate(root: string, name: string, from: string): string | undefined {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return folder;
  return from === root ? undefined : locate(root, name, dirname(from));
}

function filesUnder(root: string, folder: string): string[] {
  const paths = new Bun.Glob("**").scanSync({ cwd: join(root, folder), dot: true });
  return [...paths].map((path) => join(folder, path)).sort();
}
