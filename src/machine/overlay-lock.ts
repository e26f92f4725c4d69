import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import type { Layer } from "./layers.ts";
import type { Overlay } from "./overlays.ts";
import type { Uv } from "./uv.ts";
import { packageName } from "./wheels.ts";

const NAME = /[a-z0-9](?:[\w.-]*[a-z0-9])?/.source;
const BOUND = /(?:===?|!=|~=|[<>]=?) *\d[\w.*+!]*/.source;
const REQUIREMENT = new RegExp(`^(${NAME})(?:\\[${NAME}(?:, *${NAME})*\\])? *(?:${BOUND}(?: *, *${BOUND})*)?$`, "i");
const ARCHIVE = /\.(whl|zip|tar|gz|tgz|bz2|tbz|xz|txz|lz|tlz|lzma|zst)(\[|$)/i;
const MAX_LENGTH = 200;

type Pinned = Pick<Overlay, "packages" | "wheels">;

/** The package that it asks for. Null for anything but a name with extras and versions: an address, a path, an option. */
export function packageOf(requirement: string): string | null {
  const name = requirement.length <= MAX_LENGTH ? requirement.match(REQUIREMENT)?.[1] : undefined;
  return name === undefined || ARCHIVE.test(name) || ARCHIVE.test(requirement) ? null : packageName(name);
}

/** The versions and hashes of all that the requirements need beyond the layer, or why there are none. */
export async function resolveOver(
  uv: Uv,
  layer: Layer,
  requirements: string[],
  workshop: string,
): Promise<Required<Pinned> | string> {
  const { python: _python, ...held } = layer.packages;
  const [wanted, fixed, lock] = [join(workshop, "wanted.in"), join(workshop, "layer.txt"), join(workshop, "lock.txt")];
  writeFileSync(wanted, requirements.join("\n"));
  writeFileSync(fixed, pinsOf(held).join("\n"));
  const options = ["--constraints", fixed, "--find-links", describeLayer(layer, workshop), "--output-file", lock];
  const problem = await uv("compile", [
    wanted,
    ...options,
    "--quiet",
    "--no-header",
    "--no-annotate",
    "--generate-hashes",
  ]);
  if (problem !== null) return problem;
  const pins = [
    ...readFileSync(lock, "utf8")
      .replaceAll("\\\n", "")
      .matchAll(/^([\w.-]+)==(\S+)(.*)/gm),
  ]
    .map(([, name = "", version = "", rest = ""]) => ({
      name,
      version,
      hashes: rest.match(/(?<=sha256:)\w{64}/g) ?? [],
    }))
    .filter(({ name }) => !Object.hasOwn(held, name));
  return {
    packages: Object.fromEntries(pins.map(({ name, version }) => [name, version])),
    wheels: Object.fromEntries(pins.map(({ name, hashes }) => [name, hashes])),
  };
}

/** A stored hash may come from anyone, so it is escaped: at worst uv refuses it. */
export function lockText({ packages, wheels = {} }: Pinned): string {
  const hashesOf = (name: string): string[] => (Object.hasOwn(wheels, name) ? (wheels[name] ?? []) : []);
  return Object.entries(packages)
    .map(([name, version]) =>
      [`${name}==${version}`, ...hashesOf(name).map((hash) => `--hash=sha256:${encodeURIComponent(hash)}`)].join(" "),
    )
    .join("\n");
}

export function pinsOf(packages: Record<string, string>): string[] {
  return Object.entries(packages).map(([name, version]) => `${name}==${version}`);
}

/** Wheels that hold only the layer's metadata, so that resolving needs none of the layer's own wheels at hand. */
function describeLayer({ folders }: Layer, workshop: string): string {
  const wheels = join(workshop, "described");
  mkdirSync(wheels);
  for (const folder of folders) {
    for (const entry of readdirSync(folder).filter((name) => name.endsWith(".dist-info"))) {
      const files = {
        [`${entry}/METADATA`]: readFileSync(join(folder, entry, "METADATA")),
        [`${entry}/RECORD`]: strToU8(["METADATA", "RECORD", "WHEEL"].map((name) => `${entry}/${name},,\n`).join("")),
        [`${entry}/WHEEL`]: strToU8("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
      };
      writeFileSync(join(wheels, entry.replace(/\.dist-info$/, "-py3-none-any.whl")), zipSync(files, { level: 0 }));
    }
  }
  return wheels;
}
