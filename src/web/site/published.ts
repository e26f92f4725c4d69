import { readFileSync } from "node:fs";
import { z } from "zod";
import { orphanEnding } from "../../engine/status.ts";
import { blocks, type Finding } from "../../evidence/finding.ts";
import type { Review } from "../../evidence/review.ts";
import { Retraction } from "../../evidence/standing.ts";
import { type Citation, citationsOf } from "../../paper/citations.ts";
import type { Document } from "../../paper/document.ts";
import { blocksOf } from "../../paper/elements.ts";
import { numberingOf } from "../../paper/numbering.ts";
import { onScreen } from "../../paper/on-screen.ts";
import { Failure } from "../../platform/errors.ts";
import { FILES, methodFile, parseJson } from "../../stages/artifacts.ts";
import { readFindings, readReviews } from "../../stages/review/records.ts";
import { COURSE_FILE, Ending } from "../../store/course.ts";
import { basisOf } from "../facts/basis.ts";
import { contractOf } from "../ledger.ts";
import { paperOf } from "../paper.ts";
import type { Summary } from "../summaries.ts";
import type { OpenStudy } from "../workspace.ts";
import { evidenceOf, type PublishedEvidence } from "./evidence.ts";
import { gistOf, type Redaction, withoutOutput } from "./redaction.ts";

const LARGEST_FILE = 10 * 1024 * 1024;

export interface Options {
  passages: boolean;
}

/** A line of the index. */
export interface Listed extends Summary {
  /** Why it gave no paper that stands. */
  why: string | null;
}

/** All that is published of one study. Nothing else reaches its pages. */
export interface Published {
  study: Listed;
  methods: { name: string; label: string; code: string }[];
  findings: Finding[];
  reviews: Review[];
  /** The ids of reviews that came from another lab with the study. */
  unvouched: string[];
  paper?: { document: Document; figures: Record<string, string>; citations: Citation[] };
  evidence?: PublishedEvidence;
  pdf?: Uint8Array;
  /** What is left out, or does not hold. */
  problems: string[];
}

/** Of a study that has not ended, only its topic, state and cost: its paper may still be waiting for approval. */
export async function published(
  files: OpenStudy,
  summary: Summary,
  redaction: Redaction,
  options: Options,
): Promise<Published> {
  const problems: string[] = [];
  const attempt = async <T>(what: string, read: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems.push(`Left out: ${what}. ${gistOf(error.message).replace(/:$/, ".")}`);
      return undefined;
    }
  };
  const ifEnded = <T>(what: string, read: () => T) =>
    ["finished", "abandoned"].includes(summary.state) ? attempt(what, read) : undefined;
  const findings = (await ifEnded("the findings", () => readFindings(files).map(findingOf))) ?? [];
  const reviews = (await ifEnded("the reviews", () => readReviews(files))) ?? [];
  const why = (await attempt("why it ended", () => whyOf(files, summary, findings))) ?? null;
  const methods: Published["methods"] = [];
  for (const { name, label } of (await ifEnded("the methods", () => contractOf(files)))?.arms ?? []) {
    const code = await attempt(`the code of ${label}`, () => bytesOf(files, methodFile(name))?.toString());
    if (code !== undefined) methods.push({ name, label, code });
  }
  const stored = summary.state === "finished" ? await attempt("the paper", () => paperIn(files, options)) : undefined;
  const paper = await redaction.of(stored);
  const evidence =
    stored && (await attempt("the facts and trials", async () => evidenceOf(await basisOf(files), stored.document)));
  const differing = evidence?.facts.filter((fact) => !fact.paper?.agrees).length;
  if (differing) problems.push(`Values in the paper that differ from the ledger: ${differing}.`);
  const pdf = stored && (await attempt("the PDF", () => pdfIn(files, stored.document, redaction)));
  const unvouched = files.record.imported?.reviews ?? [];
  const rest = await redaction.of({
    study: { ...summary, why },
    methods,
    findings,
    reviews,
    unvouched,
    evidence,
    problems,
  });
  const images = Object.entries(paper?.figures ?? {}).map(([anchor, svg]) => [anchor, imageOf(svg)]);
  return { ...rest, paper: paper && { ...paper, figures: Object.fromEntries(images) }, pdf };
}

function findingOf(finding: Finding): Finding {
  return finding.raisedBy === "check" ? { ...finding, message: withoutOutput(finding.message) } : finding;
}

function whyOf(files: OpenStudy, { id, state, stage, standing }: Summary, findings: Finding[]): string | null {
  if (standing === "retracted") {
    const { by, reason } = parseJson(required(files, FILES.retraction).toString(), Retraction, FILES.retraction);
    return `Retracted by ${by}: ${reason}`;
  }
  if (state === "finished")
    return standing === "withheld"
      ? findings
          .filter(blocks)
          .map(({ message }) => gistOf(message))
          .join(" ")
      : null;
  if (state !== "abandoned" && state !== "stopped") return null;
  const course = parseJson(
    required(files, COURSE_FILE).toString(),
    z.object({ ending: Ending.nullable() }),
    COURSE_FILE,
  );
  const ending = files.record.state === "running" ? orphanEnding(id) : course.ending;
  return `${state === "stopped" ? "Stopped" : "Abandoned"} at the ${stage} stage. ${gistOf(ending?.cause ?? "")}`.trim();
}

function paperIn(files: OpenStudy, { passages }: Options): NonNullable<Published["paper"]> {
  const document = paperOf(files);
  if (!document) throw new Failure(`${FILES.document} is missing.`, "");
  const { exhibit } = numberingOf(document);
  const anchors = blocksOf(document).flatMap((block) => (block.kind === "figure" ? exhibit(block.id).anchor : []));
  const figures = anchors.map((anchor) => [anchor, required(files, `paper/figures/${anchor}.svg`).toString()]);
  return { document, figures: Object.fromEntries(figures), citations: passages ? citationsOf(document) : [] };
}

/** A static host sends no policy with a file, so a figure gets no address at which it could be opened as a page. */
function imageOf(svg: string): string {
  return `data:image/svg+xml;base64,${Buffer.from(onScreen(svg)).toString("base64")}`;
}

async function pdfIn(files: OpenStudy, document: Document, redaction: Redaction): Promise<Buffer> {
  // Passages are not printed.
  const printed = JSON.parse(JSON.stringify(document, (key, value) => (/^passages?$/.test(key) ? undefined : value)));
  if ((await redaction.of(printed)) !== printed) throw new Failure("It prints a local path or a secret.", "");
  const pdf = required(files, "paper/paper.pdf");
  if (pdf.toString("latin1", 0, 5) !== "%PDF-") throw new Failure("paper/paper.pdf is not a PDF.", "");
  return pdf;
}

function bytesOf(files: OpenStudy, file: string): Buffer | undefined {
  return files.withFile(file, (descriptor, { size }) => {
    if (size > LARGEST_FILE) throw new Failure(`${file} is over ${LARGEST_FILE / 1024 ** 2} MB.`, "");
    return readFileSync(descriptor);
  });
}

function required(files: OpenStudy, file: string): Buffer {
  const bytes = bytesOf(files, file);
  if (!bytes) throw new Failure(`${file} is missing.`, "");
  return bytes;
}
