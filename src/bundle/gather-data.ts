import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { builtInsOf } from "../lab/builtin-catalogue.ts";
import { builtInDatasets, builtInDownloadBytes } from "../lab/datasets.ts";
import type { Protocol } from "../lab/protocol.ts";
import type { Context } from "../platform/context.ts";
import { type Source, sourceFile, UNKNOWN, type Wanted } from "./source.ts";

const USUAL_BYTES = 500e3;

/** As prepared, which is far smaller than the packages that it comes from. */
export function builtInData(ctx: Context, protocols: Protocol[]): Wanted[] {
  const entries = new Map(protocols.flatMap(builtInsOf).map((entry) => [entry.name, entry]));
  const head = { kind: "built-in data", name: `${entries.size} data sets` } as const;
  const gather = async (): Promise<Source[]> => {
    const paths = new Set<string>();
    for (const protocol of protocols) {
      for (const { path } of await builtInDatasets(ctx, protocol)) paths.add(path).add(`${path}.sha256`);
    }
    const files = [...paths].map((path) => sourceFile(basename(path), path));
    const licences = [...entries.values()].map(({ name, source }) => ({
      name: `${name}: ${source}`,
      licence: UNKNOWN,
    }));
    return [{ ...head, root: "cache/datasets", licences, files, links: [] }];
  };
  // Several protocols take their data from the same packages.
  const missingBytes = Math.max(0, ...protocols.map((protocol) => builtInDownloadBytes(ctx.settings, protocol)));
  const shelf = join(ctx.settings.cache, "datasets");
  const prepared = existsSync(shelf) ? readdirSync(shelf).map((file) => file.replace(/-\w{16}\.json$/, "")) : [];
  const isReady = missingBytes === 0 && [...entries.keys()].every((name) => prepared.includes(name));
  const estimate = isReady ? {} : { missingBytes: Math.max(missingBytes, entries.size * USUAL_BYTES) };
  return entries.size === 0 ? [] : [{ ...head, ...estimate, gather }];
}
