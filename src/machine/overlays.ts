import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../platform/context.ts";
import { Failure } from "../platform/errors.ts";
import { hashOf } from "../platform/hash.ts";
import { runCommand } from "./command.ts";
import { compileAll } from "./layer-build.ts";
import { DATA, removeFiles } from "./layer-data.ts";
import { inWorkshop, layersFolder } from "./layer-folder.ts";
import type { Layer } from "./layers.ts";
import { lockText, packageOf, pinsOf, resolveOver } from "./overlay-lock.ts";
import { pythonArgv, pythonEnvironment } from "./python.ts";
import { openUv, type Uv } from "./uv.ts";

/** Installed over no layer's package. `packages` pins them all, and `hash` follows from that. */
export interface Overlay {
  hash: string;
  packages: Record<string, string>;
  /** By package, the SHA-256 of each wheel that was on offer. No other is taken when the overlay is built again. */
  wheels?: Record<string, string[]>;
}

export type Installed = { ok: true; overlay: Overlay } | { ok: false; problem: string };

/** The overlays over one layer. None may hold a package of `driverLayer`. */
export class Overlays {
  constructor(
    private readonly ctx: Context,
    private readonly layer: Layer,
    private readonly driverLayer?: Layer,
  ) {}

  async install(requirements: string[], signal: AbortSignal, over?: Overlay): Promise<Installed> {
    const wanted = [...requirements.map((text) => text.trim()), ...pinsOf(over?.packages ?? {})];
    const refusal = requirements.length === 0 ? "No package was named." : this.refusal(wanted);
    if (refusal) return { ok: false, problem: refusal };
    return this.inWorkshop(signal, async (uv, workshop) => {
      const resolved = await resolveOver(uv, this.layer, wanted, workshop);
      if (typeof resolved === "string") return { ok: false, problem: this.unresolved(resolved, wanted, workshop) };
      const { packages } = resolved;
      const overlay = { hash: hashOf(packages), packages, wheels: { ...resolved.wheels, ...over?.wheels } };
      const problem = this.refusal(pinsOf(packages)) ?? (await this.build(uv, overlay, workshop, signal));
      return problem === null ? { ok: true, overlay } : { ok: false, problem };
    });
  }

  /** Its folder. It is built again if the cache lacks it. */
  async ensure(overlay: Overlay, signal: AbortSignal): Promise<string> {
    const path = this.pathOf(overlay);
    let problem = this.refusal(pinsOf(overlay.packages));
    if (problem === null && !existsSync(path)) {
      problem = await this.inWorkshop(signal, (uv, workshop) => this.build(uv, overlay, workshop, signal));
    }
    if (problem === null) return path;
    throw new Failure(
      `The packages ${pinsOf(overlay.packages).join(", ")} could not be installed again: ${problem}`,
      "Check the network, or put their wheels in a folder and set RESEARCH_WHEELHOUSE to it. Then run `research resume`.",
    );
  }

  private pathOf({ packages }: Overlay): string {
    return join(layersFolder(this.ctx.settings), `overlay-${hashOf([packages, this.layer.hash, DATA]).slice(0, 16)}`);
  }

  private inWorkshop<T>(signal: AbortSignal, work: (uv: Uv, workshop: string) => Promise<T>): Promise<T> {
    const ctx = { ...this.ctx, signal };
    return inWorkshop(ctx, layersFolder(ctx.settings), async (shop) =>
      work(await openUv(ctx, this.layer.python, shop), shop),
    );
  }

  private refusal(requirements: string[]): string | null {
    const { layer, driverLayer } = this;
    const named = driverLayer?.manifests.flatMap(({ withheld }) => withheld) ?? [];
    for (const requirement of requirements) {
      const name = packageOf(requirement);
      if (name === null) {
        return `${JSON.stringify(requirement)} is not a requirement. Give a package's name, with versions if you like, such as "einops>=0.8". Addresses, paths and options are not taken.`;
      }
      if (named.includes(name) && !layer.packages[name]) {
        return `${name} cannot be installed: in this protocol only the harness may use it.`;
      }
    }
    return null;
  }

  private unresolved(words: string, wanted: string[], workshop: string): string {
    const text = words.replaceAll(`${workshop}/`, "").replace(/\s+/g, " ");
    const mentioned = new Set(`${text} ${wanted.join(" ")}`.toLowerCase().match(/[\w-]+/g));
    const fixed = pinsOf(this.layer.packages).filter((pin) => mentioned.has(pin.split("==")[0] ?? ""));
    return [
      text,
      fixed.length > 0 && `The layer's versions cannot change: ${fixed.join(", ")}.`,
      this.ctx.settings.offline && "The network is off, so only wheels in the wheelhouse can be installed.",
    ]
      .filter(Boolean)
      .join("\n");
  }

  /** Null when the overlay is in place, else why not. None of its code runs here. */
  private async build(uv: Uv, overlay: Overlay, workshop: string, signal: AbortSignal): Promise<string | null> {
    if (existsSync(this.pathOf(overlay))) return null;
    const [target, lock] = [join(workshop, "overlay"), join(workshop, "overlay.txt")];
    mkdirSync(target);
    writeFileSync(lock, lockText(overlay));
    const problem = await uv("install", ["--quiet", "--requirements", lock, "--no-deps", "--target", target]);
    if (problem !== null) return problem.replaceAll(`${workshop}/`, "");
    removeFiles(target, DATA);
    const { python, folders } = this.layer;
    const taken = modulesIn([...folders, ...(this.driverLayer?.folders ?? [])]);
    const clashes = [...modulesIn([target]).intersection(taken)];
    if (clashes.length > 0) return `These packages bring their own ${clashes.join(", ")}, which a layer already has.`;
    // A file that does not compile fails when it is imported, with a better message.
    const argv = pythonArgv(python, ...compileAll(this.ctx, target));
    await runCommand({ argv, env: pythonEnvironment(python, []), cwd: workshop }, { signal });
    renameSync(target, this.pathOf(overlay));
    return null;
  }
}

/** Folders without `__init__.py` are left out: several packages may share one. */
function modulesIn(folders: string[]): Set<string> {
  const names = folders.flatMap((folder) =>
    readdirSync(folder).filter((name) => /\.(py|so)$/.test(name) || existsSync(join(folder, name, "__init__.py"))),
  );
  return new Set(names.map((name) => name.split(".")[0] ?? name));
}
