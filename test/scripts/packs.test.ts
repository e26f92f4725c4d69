import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assetFiles, packageFiles } from "../../scripts/build/contents.ts";
import { pack } from "../../scripts/build/pack.ts";
import { unpack } from "../../src/platform/packs.ts";
import { temporaryFolder } from "../support/context.ts";

const root = join(import.meta.dir, "../..");

test("the assets unpack byte for byte, and the loser of a race leaves nothing behind", () => {
  const files = assetFiles(root);
  expect(files).toContain("protocols/tabular-regression/protocol.toml");
  expect(files.some((path) => /^src\/.*\.py$/.test(path))).toBe(true);
  expect(files.filter((path) => /^src\/.*\.ts$|\.pyc$/.test(path))).toEqual([]);

  const cache = temporaryFolder();
  const packed = pack(root, files);
  unpack(packed, join(cache, "assets"));
  unpack(packed, join(cache, "assets"));
  expect(readdirSync(cache)).toEqual(["assets"]);
  for (const path of files) expect(readFileSync(join(cache, "assets", path))).toEqual(readFileSync(join(root, path)));
});

test("a damaged pack leaves no folder", () => {
  const cache = temporaryFolder();
  expect(() => unpack(pack(root, ["bun.lock"]).subarray(0, 100), join(cache, "assets"))).toThrow();
  expect(readdirSync(cache)).toEqual([]);
});

test("a native pack holds this platform's binaries and no others", () => {
  const onnx = packageFiles(root, "@huggingface/transformers", "cpu");
  expect(onnx.filter((path) => path.endsWith("onnxruntime_binding.node"))).toEqual([
    "node_modules/onnxruntime-node/bin/napi-v6/linux/x64/onnxruntime_binding.node",
  ]);
  const builds = packageFiles(root, "node-llama-cpp", "cpu").flatMap(
    (path) => path.match(/@node-llama-cpp\/[^/]+/) ?? [],
  );
  expect([...new Set(builds)]).toEqual(["@node-llama-cpp/linux-x64"]);
});
