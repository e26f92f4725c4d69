import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sansExtended from "@fontsource-variable/inter/files/inter-latin-ext-wght-normal.woff2" with { type: "file" };
import sans from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2" with { type: "file" };
import mono from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2" with {
  type: "file",
};
import serifExtended from "@fontsource-variable/source-serif-4/files/source-serif-4-latin-ext-wght-normal.woff2" with {
  type: "file",
};
import serifItalic from "@fontsource-variable/source-serif-4/files/source-serif-4-latin-wght-italic.woff2" with {
  type: "file",
};
import serif from "@fontsource-variable/source-serif-4/files/source-serif-4-latin-wght-normal.woff2" with {
  type: "file",
};
import events from "htmx.org/dist/ext/hx-sse.min.js" with { type: "file" };
import htmx from "htmx.org/dist/htmx.min.js" with { type: "file" };
import { assetPath } from "../platform/assets.ts";
import { hashOf, sha256 } from "../platform/hash.ts";

export interface Asset {
  type: string;
  content: string | Uint8Array<ArrayBuffer>;
}

const FONTS = {
  sans,
  "sans-extended": sansExtended,
  serif,
  "serif-extended": serifExtended,
  "serif-italic": serifItalic,
  mono,
};
const SCRIPT = "text/javascript; charset=utf-8";

let built: { version: string; files: Map<string, Asset> } | undefined;

/** By name. `version` changes with any of them. */
export function assets(): NonNullable<typeof built> {
  built ??= build();
  return built;
}

/** The folder that pages find them in. */
export function assetUrls(): string {
  return `/assets/${assets().version}`;
}

function build(): NonNullable<typeof built> {
  const transpiler = new Bun.Transpiler({ loader: "ts", target: "browser" });
  const scripts = textsIn("views/scripts", ".ts").map((source) => `{\n${transpiler.transformSync(source)}}`);
  const files = new Map<string, Asset>([
    ["app.css", { type: "text/css; charset=utf-8", content: textsIn("views/styles", ".css").join("\n") }],
    ["app.js", { type: SCRIPT, content: scripts.join("\n") }],
    ["htmx.js", { type: SCRIPT, content: [htmx, events].map((path) => readFileSync(path, "utf8")).join(";\n") }],
    ["icon.svg", { type: "image/svg+xml", content: textsIn("views/styles", ".svg").join("") }],
  ]);
  for (const [name, path] of Object.entries(FONTS))
    files.set(`${name}.woff2`, { type: "font/woff2", content: readFileSync(path) });
  return { version: hashOf([...files.values()].map(({ content }) => sha256(content))).slice(0, 10), files };
}

function textsIn(folder: string, extension: string): string[] {
  const names = readdirSync(assetPath(folder)).filter((name) => name.endsWith(extension));
  return names.sort().map((name) => readFileSync(join(assetPath(folder), name), "utf8"));
}
