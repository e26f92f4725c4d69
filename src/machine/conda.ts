import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import type { Context } from "../platform/context.ts";
import { download, Refused, Unreachable } from "../platform/download.ts";
import { Failure } from "../platform/errors.ts";
import { pypiPath } from "../platform/pypi.ts";

export interface CondaFile {
  filename: string;
  sha256: string;
  bytes: number;
}

const CHANNEL = "https://conda.anaconda.org/conda-forge";

export async function downloadFromConda(ctx: Context, file: CondaFile): Promise<string> {
  const channel = (ctx.settings.condaUrl ?? CHANNEL).replace(/\/+$/, "");
  const path = pypiPath(ctx.settings, file);
  try {
    await download(ctx, { ...file, url: `${channel}/linux-64/${file.filename}`, path, label: file.filename });
    return path;
  } catch (cause) {
    if (ctx.settings.offline || !(cause instanceof Refused || cause instanceof Unreachable)) throw cause;
    const remedy = "Check the network, or set RESEARCH_CONDA_URL to a mirror of conda-forge that this machine reaches.";
    throw new Failure(cause.message, remedy, { cause });
  }
}

/** A .conda file is a zip of two compressed tars: the package's files, and its `info` folder. */
export async function unpackConda(archive: string, folder: string): Promise<void> {
  const tars = unzipSync(readFileSync(archive), { filter: ({ name }) => name.endsWith(".tar.zst") });
  for (const tar of Object.values(tars)) await new Bun.Archive(await Bun.zstdDecompress(tar)).extract(folder);
}
