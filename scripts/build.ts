import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Command, Option } from "commander";
import { writeAtomic } from "../src/platform/files.ts";
import { hashOf, sha256 } from "../src/platform/hash.ts";
import { NATIVE_PACKS } from "../src/platform/native.ts";
import { formatBytes } from "../src/platform/units.ts";
import { assetFiles, FLAVOURS, type Flavour, packageFiles } from "./build/contents.ts";
import { pack } from "./build/pack.ts";

const root = dirname(import.meta.dir);

/** Packing takes seconds, so a pack is kept until the lock or its list of files changes. */
function nativePack(name: string, flavour: Flavour): Uint8Array {
  const files = packageFiles(root, name, flavour);
  const kept = join(root, ".tools/packs", hashOf([readFileSync(join(root, "bun.lock"), "utf8"), files]));
  if (!existsSync(kept)) {
    console.error(`Packing ${name}`);
    writeAtomic(kept, pack(root, files));
  }
  return readFileSync(kept);
}

function writePacks(folder: string, flavour: Flavour): void {
  const write = (name: string, content: Uint8Array): void =>
    writeAtomic(join(folder, name, sha256(content).slice(0, 16)), content);
  write("assets", pack(root, assetFiles(root)));
  for (const [name, packName] of Object.entries(NATIVE_PACKS)) write(packName, nativePack(name, flavour));
}

async function compile(entry: string, packs: string, outfile: string): Promise<void> {
  await Bun.build({
    entrypoints: [entry],
    format: "esm",
    splitting: true,
    // It adds a tenth to the file, and takes a third off the start.
    bytecode: true,
    sourcemap: "linked",
    compile: {
      outfile,
      assets: [packs],
      // Else the executable reads .env and runs the preloads of bunfig.toml in the user's current folder.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // The unpacked native packages are resolved through their package.json files.
      autoloadPackageJson: true,
    },
  });
}

const { flavour, outfile, entry } = new Command("bun run build")
  .addOption(
    new Option("--flavour <name>", "the builds of llama.cpp to pack").choices(Object.keys(FLAVOURS)).default("cpu"),
  )
  .option("--outfile <path>", "where to write the executable", "dist/research")
  .option(
    "--entry <path>",
    "another program to compile in the same way, such as a benchmark",
    join(root, "src/main.ts"),
  )
  .parse()
  .opts<{ flavour: Flavour; outfile: string; entry: string }>();

// Built beside its destination and renamed, so that a running copy is not disturbed.
mkdirSync(dirname(outfile), { recursive: true });
const draft = mkdtempSync(`${resolve(outfile)}.part-`);
try {
  writePacks(join(draft, "packs"), flavour);
  await compile(entry, join(draft, "packs"), join(draft, "research"));
  renameSync(join(draft, "research"), outfile);
} finally {
  rmSync(draft, { recursive: true, force: true });
}
console.error(`Wrote ${outfile} (${flavour}, ${formatBytes(statSync(outfile).size)})`);
