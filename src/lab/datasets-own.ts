import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Dataset } from "../evidence/dataset.ts";
import type { Context } from "../platform/context.ts";
import { requireWritable } from "../platform/disk.ts";
import { writeAtomic } from "../platform/files.ts";
import { sha256 } from "../platform/hash.ts";
import { type Described, ownTablePath } from "./datasets-added.ts";
import type { Prepared } from "./prepared.ts";
import type { ReadOptions } from "./readers/intake.ts";
import type { Read } from "./readers/read.ts";

export async function ownDataset(ctx: Context, path: string, options: ReadOptions): Promise<Described> {
  const read = await (await import("./readers/read.ts")).readData(ctx, path, options);
  const name = basename(resolve(path));
  if (statSync(path).isDirectory()) return stored(ctx, read, name, `Own folder, ${name}`);
  return stored(ctx, read, name.replace(/(?<=.)\.[^.]+(\.gz)?$/, ""), `Own file, ${name}`);
}

/** Writes the data into the home, under its hash. */
export function stored({ settings }: Context, read: Read, title: string, source: string): Described {
  const { data, target, warnings, noGiveaway } = read;
  const content = JSON.stringify(data);
  const hash = sha256(content);
  const path = ownTablePath(settings.home, hash);
  requireWritable(settings.home);
  writeAtomic(path, content);
  const name = nameOf(title) || `data-${hash.slice(0, 6)}`;
  const notes = [...read.notes, ...warnings.map(({ note }) => note)];
  const described = { name, path, hash, task: data.task, target, ...sizeOf(data), source, builtIn: false, notes };
  return { ...described, warnings, noGiveaway };
}

function nameOf(title: string): string {
  const plain = title.normalize("NFKD").replace(/\p{M}/gu, "");
  return plain.replace(/\W+/g, "-").slice(0, 40).replace(/^-|-$/g, "");
}

function sizeOf(data: Prepared): Pick<Dataset, "rows" | "columns" | "classes"> {
  if (data.task === "text") {
    const pairs = data.text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0;
    return { rows: data.text.length - pairs, columns: 0 };
  }
  if (data.task === "question-answering") return { rows: data.items.length, columns: 0 };
  const { values } = data.target;
  const size = { rows: values.length, columns: "features" in data ? data.features.length : 0 };
  return data.task.endsWith("classification") ? { ...size, classes: new Set<unknown>(values).size } : size;
}
