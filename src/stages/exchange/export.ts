import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { DatasetRef } from "../../evidence/contract.ts";
import type { Context } from "../../platform/context.ts";
import { BadInput, Failure } from "../../platform/errors.ts";
import { prettyJson } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { MANIFEST_FILE } from "../../store/manifest.ts";
import { findSecret } from "../../store/secrets.ts";
import { pathProblem, writeZip } from "./archive.ts";
import { protocolFiles, protocolFor, REPOSITORY_DATA } from "./carried-protocol.ts";
import { dataFile, INDEX_FILE, type Index, METADATA_FILE, SHELVES, temporaryFolder } from "./crate.ts";
import { builtInData, missingData, storedData, usedDatasets } from "./data.ts";
import { type Frozen, readFrozen } from "./frozen.ts";
import { type Credit, metadataOf } from "./metadata.ts";
import type { Source } from "./source.ts";

export interface Exported {
  files: number;
  datasets: { name: string; own: boolean; included: boolean }[];
  /** Null for a shipped protocol to which the lab has added nothing. `data`: its repository's data and sealed files. */
  protocol: { name: string; repository: boolean; data: boolean } | null;
}

const WITHOUT_DATA = "Or leave the data out with --no-data.";

export async function exportStudy(
  ctx: Context,
  source: Source,
  path: string,
  { data, ...credit }: Credit & { data: boolean },
): Promise<Exported> {
  const frozen = readFrozen(source);
  const { name } = frozen.workbench.protocol;
  const used = usedDatasets(frozen);
  const isOwn = ({ hash }: DatasetRef) =>
    source.record.request.datasets.some((one) => one.hash === hash && !one.builtIn);
  const files = studyFiles(source);
  const carried = [...protocolFiles(ctx.settings.home, source, name)].filter(
    ([at]) => data || !REPOSITORY_DATA.test(at),
  );
  for (const [at, file] of carried) files.set(`${SHELVES.protocols}/${at}`, readFileSync(file));
  if (data)
    for (const [hash, file] of await dataFiles(ctx, source, frozen)) files.set(dataFile(hash), readFileSync(file));

  const unfit = [...files.keys()].map(pathProblem).find(Boolean);
  if (unfit) throw new BadInput(`The study cannot be exported: ${unfit}.`, "Rename that file, and start a new study.");
  // The study's own files were scanned when they were committed.
  for (const [at] of carried) await refuseSecret(ctx, `protocols/${at}`, files.get(`${SHELVES.protocols}/${at}`));
  for (const one of used.filter(isOwn))
    await refuseSecret(ctx, `The data set ${one.name}`, files.get(dataFile(one.hash)));

  const hashes = Object.fromEntries([...files].map(([at, content]) => [at, sha256(content)]));
  const index: Index = { version: 1, study: source.record.id, files: hashes };
  files.set(INDEX_FILE, Buffer.from(prettyJson(index)));
  const metadata = Buffer.from(prettyJson(metadataOf(source, frozen, files, credit)));
  await writeZip(path, new Map([[METADATA_FILE, metadata], ...files]), ctx.signal);
  const repository = files.has(`${SHELVES.protocols}/${name}/repository.json`);
  return {
    files: files.size + 1,
    datasets: used.map((one) => ({ name: one.name, own: isOwn(one), included: data })),
    protocol: carried.length > 0 ? { name, repository, data: repository && data } : null,
  };
}

/** Only what was committed: neither the repository nor anything that was put beside it. */
function studyFiles({ path, files, record }: Source): Map<string, Buffer> {
  const contents = [MANIFEST_FILE, ...Object.keys(files)].map((file): [string, Buffer] => {
    const content = readFileSync(join(path, file));
    if (file === MANIFEST_FILE || sha256(content) === files[file]) return [`${SHELVES.study}/${file}`, content];
    throw new Failure(`${record.id} changed while it was being exported.`, "Export it again.");
  });
  return new Map(contents);
}

async function dataFiles(ctx: Context, source: Source, frozen: Frozen): Promise<Map<string, string>> {
  const { home } = ctx.settings;
  using stage = temporaryFolder();
  const load = () => protocolFor(home, source, frozen.workbench.protocol, stage.path);
  // An imported study's protocol may be one that cannot be run here, and its data came with it.
  const protocol = source.own ? load() : undefined;
  if (protocol && protocol.hash !== frozen.workbench.protocol.hash)
    ctx.report({
      label: `The files of ${protocol.name} have changed since the study ran, which may change its scores.`,
    });
  const found = new Map<string, string>();
  for (const wanted of usedDatasets(frozen)) {
    const file = storedData(home, source, wanted.hash) ?? (await builtInData(ctx, protocol ?? load(), wanted));
    if (file === undefined) {
      const { message, remedy } = missingData(source, wanted);
      throw new Failure(message, `${remedy} ${WITHOUT_DATA}`);
    }
    found.set(wanted.hash, file);
  }
  return found;
}

async function refuseSecret({ settings, signal }: Context, what: string, content: Buffer | undefined): Promise<void> {
  signal.throwIfAborted();
  const secret = content && isUtf8(content) && (await findSecret(content.toString(), "input.txt", settings.apiKey));
  if (!secret) return;
  throw new BadInput(
    `${what} seems to hold a secret (${secret.kind}), so nothing was exported.`,
    `Take it out and run the study again. ${WITHOUT_DATA}`,
  );
}
