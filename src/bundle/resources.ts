import { readFileSync } from "node:fs";
import { assetPath } from "../platform/assets.ts";
import { hashOf, sha256 } from "../platform/hash.ts";

const DECIDING = [
  "env-layers/**/*.{toml,txt}",
  "models/*.toml",
  "protocols/*/datasets.toml",
  "protocols/*/prepare*.py",
];

/** Of the shipped files that decide which layers, models and data this program looks for in a cache. */
export function resourcesHash(): string {
  const paths = DECIDING.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd: assetPath(".") })]);
  return hashOf(Object.fromEntries(paths.map((path) => [path, sha256(readFileSync(assetPath(path)))])));
}
