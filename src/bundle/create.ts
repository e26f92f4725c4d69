import { accessSync, constants, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readMachineDescription } from "../machine/description.ts";
import type { Context } from "../platform/context.ts";
import { freeBytes } from "../platform/disk.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { formatBytes } from "../platform/units.ts";
import { chooseExecutable, type Executable, thisProgram } from "./executable.ts";
import { checkTarget, requireRoomFor, type Target } from "./fit.ts";
import { bytesOf, EXECUTABLE_FILE, FORMAT, type Kind, MANIFEST_FILE, type Manifest } from "./manifest.ts";
import { LICENCES_FILE, licenceList, readme } from "./notes.ts";
import { type Choices, select } from "./select.ts";
import { type Source, sourceFile, type Wanted } from "./source.ts";
import { inStage } from "./stage.ts";
import { archiveBytes, writeArchive } from "./write.ts";

export interface Request extends Choices {
  /** The path of the destination's `doctor --json`. */
  for?: string;
  executable?: string;
  dryRun: boolean;
}

export interface Row {
  kind: Kind;
  name: string;
  bytes: number;
  /** It has yet to be fetched or built. */
  estimated: boolean;
}

export interface Created {
  path: string;
  /** Absent in a dry run. */
  fingerprint?: string;
  bytes: number;
  parts: Row[];
  protocols: string[];
  uncovered: string[];
  warnings: string[];
}

export async function createBundle(ctx: Context, file: string, request: Request): Promise<Created> {
  const path = resolve(file);
  await requireReplaceable(file, path);
  const warnings: string[] = [];
  const warn = (text: string): void => void (warnings.includes(text) || warnings.push(text));
  const machine = request.for === undefined ? undefined : readMachineDescription(request.for);
  const executable = request.without.includes("executable")
    ? undefined
    : await chooseExecutable(ctx, request.executable);
  const target = machine && { machine, flavour: executable?.flavour };
  if (target) checkTarget(target, warn);

  return inStage(ctx.settings.cache, async (scratch) => {
    const { wanted, uncovered, ...chosen } = await select(ctx, request, { target, scratch, warn });
    const { version, resources, flavour } = executable ?? { ...thisProgram(), flavour: undefined };
    const head = {
      version: FORMAT,
      created: new Date().toISOString(),
      program: { version, resources, flavour },
      ...chosen,
    } as const;
    const planned = [rowOf(programPart(head, executable, [], scratch)), ...(await estimate(wanted, target))];
    const outline = { path, protocols: chosen.protocols, uncovered, warnings };
    if (request.dryRun) return { ...outline, bytes: bytesOf(planned), parts: planned };

    requireRoom(path, bytesOf(planned));
    const gathered: Source[] = [];
    for (const one of wanted) gathered.push(...(await one.gather()));
    const parts = [...new Map(gathered.map((one) => [`${one.root}/${one.files[0]?.path}`, one])).values()];
    const sources = [programPart(head, executable, parts, scratch), ...parts];
    requireRoom(path, archiveBytes(sources));
    const fingerprint = await writeArchive(ctx, path, head, sources);
    return { ...outline, fingerprint, bytes: statSync(path).size, parts: sources.map(rowOf) };
  });
}

const rowOf = ({ kind, name, files }: Source): Row => ({ kind, name, bytes: bytesOf(files), estimated: false });

async function estimate(wanted: Wanted[], target: Target | undefined): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { kind, name, missingBytes: bytes, gather } of wanted) {
    rows.push(...(bytes === undefined ? (await gather()).map(rowOf) : [{ kind, name, bytes, estimated: true }]));
  }
  for (const { kind, name, bytes } of rows) if (target && kind === "model") requireRoomFor(target, name, bytes);
  return rows;
}

function programPart(
  head: Omit<Manifest, "parts">,
  executable: Executable | undefined,
  others: Source[],
  scratch: string,
): Source {
  const name = executable ? `research ${executable.version}, ${executable.flavour} flavour` : "notes only";
  const part: Source = { kind: "program", name, root: "", licences: executable?.licences ?? [], files: [], links: [] };
  const notes = {
    "README.txt": readme(head, executable !== undefined),
    [LICENCES_FILE]: licenceList([...others, part]),
  };
  const files = Object.entries(notes).map(([file, text]) => {
    writeFileSync(join(scratch, file), text);
    return sourceFile(file, join(scratch, file));
  });
  return { ...part, files: executable ? [sourceFile(EXECUTABLE_FILE, executable.path), ...files] : files };
}

/** Only an earlier bundle is ever written over. */
async function requireReplaceable(file: string, path: string): Promise<void> {
  const remedy = "Give the path of a new file, such as lab.tar.";
  if (file === "-" || /\/$|\.(t?gz|zst|xz|bz2|zip)$/i.test(file) || !file.trim()) {
    throw new BadInput(`A bundle is a plain tar file, so it cannot be written as ${JSON.stringify(file)}.`, remedy);
  }
  try {
    accessSync(`${dirname(path)}/`, constants.W_OK);
  } catch (cause) {
    throw new BadInput(`${dirname(path)} is not a folder that you can write to.`, remedy, { cause });
  }
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return;
  const start = found.isFile()
    ? await Bun.file(path)
        .slice(0, MANIFEST_FILE.length + 1)
        .text()
    : undefined;
  if (start !== "" && start !== `${MANIFEST_FILE}\0`)
    throw new BadInput(`${file} exists, and is not a bundle.`, remedy);
}

function requireRoom(path: string, bytes: number): void {
  const free = freeBytes(dirname(path));
  if (free >= bytes) return;
  throw new Failure(
    `The bundle needs about ${formatBytes(bytes)}, and ${dirname(path)} has ${formatBytes(free)} free.`,
    "Write it to a larger disk, or leave parts out with --without. --dry-run shows their sizes.",
  );
}
