import type { Library } from "../library/library.ts";
import type { Claim } from "./claim.ts";
import { Folder, type Skipped } from "./folder.ts";
import { findManuscript } from "./manuscript/find.ts";
import { readLatex } from "./manuscript/latex.ts";
import type { Manuscript } from "./manuscript/manuscript.ts";
import { readMarkdown } from "./manuscript/markdown.ts";
import type { Admission } from "./mock.ts";
import { checkProse } from "./prose/check.ts";
import { checkReference, type Reference } from "./references/check.ts";
import { gatherReferences } from "./references/gather.ts";
import { Catalogue } from "./results/catalogue.ts";
import { readResults } from "./results/read.ts";
import { checkTables } from "./tables/check.ts";

export interface Report {
  /** No mismatch, placeholder or admission was found. */
  ok: boolean;
  paper: string;
  resultFiles: string[];
  claims: Claim[];
  references: Reference[];
  admissions: Admission[];
  skipped: Skipped[];
}

export interface Request {
  root: string;
  /** The manuscript, where the folder has several. */
  paper?: string;
  library: Library;
  signal: AbortSignal;
}

export async function audit({ root, paper: chosen, library, signal }: Request): Promise<Report> {
  const folder = new Folder(root);
  const file = findManuscript(folder, chosen);
  const paper = readManuscript(folder, file);
  const results = await readResults(folder, paper, signal);
  const catalogue = new Catalogue(results);
  const tables = await checkTables(paper.grids, catalogue, signal);
  const prose = await checkProse(paper.paragraphs, catalogue, tables, signal);
  const claims = withoutPartialMeans([...tables.claims, ...prose], folder).sort(
    (a, b) => paper.files.indexOf(a.file) - paper.files.indexOf(b.file) || a.line - b.line,
  );
  const references = (await gatherReferences(paper, folder, signal)).map((entry) => checkReference(entry, library));
  const { admissions, files: resultFiles } = results;
  const ok =
    !claims.some(({ status }) => status === "mismatch") &&
    !references.some(({ status }) => status === "placeholder") &&
    admissions.every(({ doubtful }) => doubtful);
  return { ok, paper: file, resultFiles, claims, references, admissions, skipped: folder.skipped };
}

/** A mean may be off only because some of its runs could not be read. */
function withoutPartialMeans(claims: Claim[], { skipped }: Folder): Claim[] {
  const kindOf = (file: string): string => file.replace(/\d+/g, "");
  const partial = new Set(skipped.map(({ file }) => kindOf(file)));
  return claims.map((claim) => {
    const [result] = claim.evidence;
    if (claim.status !== "mismatch" || !result?.operation || !partial.has(kindOf(result.file))) return claim;
    return { ...claim, status: "unverifiable", reason: "It differs from the runs that were read, but some were not." };
  });
}

function readManuscript(folder: Folder, file: string): Manuscript {
  return /\.tex$/i.test(file) ? readLatex(folder, file) : readMarkdown(file, folder.text(file) ?? "");
}
