import { existsSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { sha256 } from "../../platform/hash.ts";
import { MANIFEST_FILE, Manifest } from "../../store/manifest.ts";
import { committedFile } from "../../store/workspace.ts";
import { FILES } from "../artifacts.ts";
import { replicationProblems } from "../exchange/replications.ts";
import { recordProblems } from "./verify-record.ts";

const REQUIRED = [
  FILES.contract,
  FILES.ledger,
  FILES.results,
  FILES.document,
  "paper/paper.pdf",
  "paper/paper.tex",
  "paper/paper.md",
  "paper/references.bib",
];

function bytesOf(workspace: string, path: string): Buffer | undefined {
  if (isAbsolute(path) || path.split("/").includes("..")) return undefined;
  const full = join(workspace, path);
  return statSync(full, { throwIfNoEntry: false })?.isFile() ? readFileSync(full) : undefined;
}

function parseManifest(bytes: Uint8Array): Manifest | undefined {
  try {
    return Manifest.safeParse(JSON.parse(Buffer.from(bytes).toString())).data;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A copy made without its repository is held to the manifest that came with it. */
export async function manifestProblems(workspace: string): Promise<string[]> {
  const present = bytesOf(workspace, MANIFEST_FILE);
  const committed = existsSync(join(workspace, ".git")) ? await committedFile(workspace, MANIFEST_FILE) : present;
  const manifest = committed && parseManifest(committed);
  if (!committed || !manifest) return [`${MANIFEST_FILE}: no readable one was committed`];
  return [
    ...(present && sha256(present) === sha256(committed) ? [] : [`${MANIFEST_FILE}: differs from the committed one`]),
    ...REQUIRED.filter((path) => !(path in manifest.files)).map((path) => `${path}: is not in the manifest`),
    ...Object.entries(manifest.files).flatMap(([path, hash]) => {
      const bytes = bytesOf(workspace, path);
      if (!bytes) return [`${path}: is missing`];
      return sha256(bytes) === hash ? [] : [`${path}: has changed since it was committed`];
    }),
  ];
}

/** Each problem starts with the file that it is in. Runs no code of the study's, and renders nothing. */
export async function verifyStudy(workspace: string): Promise<string[]> {
  const read = (path: string): string | undefined => bytesOf(workspace, path)?.toString();
  return [...new Set([...(await manifestProblems(workspace)), ...recordProblems(read), ...replicationProblems(read)])];
}
