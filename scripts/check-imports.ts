import { existsSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { NATIVE_PACKS } from "../src/platform/native.ts";

/** A layer may import itself and those after it. */
const LAYERS = [
  "cli",
  "web",
  "bundle",
  "engine",
  "stages",
  "scope",
  "paper",
  "audit",
  "library",
  "lab",
  "inference",
  "machine",
  "store",
  "evidence",
  "platform",
];

/** All that `evidence` may import from outside itself: nothing here does I/O. */
const PURE = /^(zod$|fastest-levenshtein$|@stdlib\/|platform\/(errors|hash|template|units)\.ts$)/;
const IMPURE_GLOBALS =
  /\b(?:Bun\.(?!deepEquals)\w+|process\.\w+|console\.\w+|Date\.now|Math\.random|new Date\(\)|fetch\()/g;

// The transpiler's own scan drops type imports, and those must point down too.
const STATIC_IMPORT = /^(?:import|export)\s+(type\s+)?(?:[^;"'`=]*?\sfrom\s+)?"([^"]+)"/gm;
const transpiler = new Bun.Transpiler({ loader: "ts" });
const pageTranspiler = new Bun.Transpiler({ loader: "tsx" });

/** What is wrong with one file, whose path is relative to src/. */
export function problemsIn(path: string, source: string): string[] {
  const layer = layerOf(path);
  if (path !== "main.ts" && !LAYERS.includes(layer)) return [`src/${path} is in no known layer`];
  const problems = importsOf(path, source).flatMap(({ name, typeOnly }) => importProblem(path, name, typeOnly) ?? []);
  if (layer === "evidence") {
    for (const [use] of transpiler.transformSync(source).matchAll(IMPURE_GLOBALS)) {
      problems.push(`uses ${use}, but evidence must be pure`);
    }
  }
  return [...new Set(problems)].map((problem) => `src/${path} ${problem}`);
}

function importsOf(path: string, source: string): { name: string; typeOnly: boolean }[] {
  const written = [...source.matchAll(STATIC_IMPORT)].map(([, type, name = ""]) => ({ name, typeOnly: Boolean(type) }));
  const scanned = (path.endsWith(".tsx") ? pageTranspiler : transpiler).scanImports(source);
  return [...written, ...scanned.map((found) => ({ name: found.path, typeOnly: false }))];
}

function importProblem(path: string, name: string, typeOnly: boolean): string | undefined {
  if (name in NATIVE_PACKS && !typeOnly) return `imports ${name}, which only importNative can load in the executable`;
  const local = name.startsWith(".");
  const target = local ? normalize(join(dirname(path), name)).replace(/^\.\.\/src\//, "") : name;
  const [from, to] = [layerOf(path), layerOf(target)];
  if (from === "evidence" && !(local && to === from) && !PURE.test(target)) {
    return `imports ${target}, but evidence must be pure`;
  }
  if (!local || target === "../package.json") return undefined;
  if (!LAYERS.includes(to)) return `imports ${name}, which is in no layer`;
  return LAYERS.indexOf(to) < LAYERS.indexOf(from) ? `imports ${target}, but ${to} is above ${from}` : undefined;
}

function layerOf(path: string): string {
  return path.startsWith("../views/") ? "web" : (path.split("/")[0] ?? "");
}

if (import.meta.main) {
  const src = process.argv[2] ?? join(import.meta.dir, "../src");
  const under = (folder: string) =>
    existsSync(join(src, folder)) ? [...new Bun.Glob("**/*.{ts,tsx}").scanSync(join(src, folder))] : [];
  const paths = [...under("."), ...under("../views").map((path) => `../views/${path}`)].sort();
  const problems = paths.flatMap((path) => problemsIn(path, readFileSync(join(src, path), "utf8")));
  for (const problem of problems) console.error(problem);
  console.log(`Checked the imports of ${paths.length} files: ${problems.length} problems.`);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
