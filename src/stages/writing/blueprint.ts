import type { Reference } from "../../evidence/reference.ts";
import type { Judgements } from "../../evidence/standing.ts";
import type { Document, Sentence } from "../../paper/document.ts";
import type { Raised } from "../checks/raise.ts";
import { citationsIn } from "../review/mentions.ts";
import { type Environment, recordAppendices } from "./appendix.ts";
import { introduction } from "./background.ts";
import { authorship, conclusion, evaluatorOf, limitations, scopeOfClaims } from "./closing.ts";
import { discussion, type Interpretation } from "./discussion.ts";
import type { Dossier } from "./dossier.ts";
import { exhibits, type Outline } from "./entries.ts";
import { curveFigure, intervalFigure, trainingFigure } from "./figures.ts";
import { frontMatter } from "./front.ts";
import { method, setUp } from "./method.ts";
import { parameterTables } from "./parameter-table.ts";
import { relatedWork } from "./related-work.ts";
import { results } from "./results.ts";
import type { Sketches } from "./sketch.ts";
import { datasetTables } from "./tables.ts";

export interface Blueprint {
  front: ReturnType<typeof frontMatter>;
  opening: Outline["entries"];
  sections: Outline[];
  appendices: Outline[];
}

export interface Assessment {
  raised: Raised[];
  /** Whether a model that can judge has read the paper. */
  reviewed: boolean;
  /** What else was checked, and what was corrected. */
  checked?: Sentence[];
  /** Absent from the paper that a model reviews, which other reviews must not sway. */
  said?: Judgements;
}

/** What only the diagrams and the appendix need. */
export interface Annex {
  sketches: Sketches;
  environment: Environment;
}

/** Decides what the paper claims, on which evidence, and where. */
export function blueprintOf(
  dossier: Dossier,
  interpretation: Interpretation,
  assessment: Assessment,
  { sketches, environment }: Annex = { sketches: {}, environment: dossier.environment },
): Blueprint {
  const { raised } = assessment;
  const { evidence } = dossier;
  const { form } = evidence.contract.question;
  const aboutLevels = form === "ranking" || form === "tolerance" || form === "crossing";
  const [intervals, curves] = [intervalFigure(evidence), curveFigure(evidence)];
  const figures = aboutLevels ? [...curves, ...intervals] : [...intervals, ...curves];
  const discussed = discussion(dossier, interpretation);
  const foremost = raised.find(({ foremost }) => foremost)?.sentences ?? [
    ...evaluatorOf(dossier),
    scopeOfClaims(dossier),
  ];
  return {
    front: frontMatter(dossier, raised, foremost),
    opening: exhibits(...figures.slice(0, 1)),
    sections: [
      ...introduction(dossier),
      ...relatedWork(dossier),
      method(dossier, sketches),
      setUp(dossier),
      results(dossier, [...figures.slice(1), ...trainingFigure(evidence)]),
      ...discussed,
      limitations(dossier, raised),
      conclusion(dossier),
      authorship(dossier, discussed, assessment),
    ],
    appendices: [
      { title: "Results in full", entries: exhibits(...datasetTables(evidence), ...parameterTables(evidence)) },
      ...recordAppendices(dossier, environment),
    ],
  };
}

export function assemble({ front, opening, sections, appendices }: Blueprint, source: Dossier["source"]): Document {
  const flattened = ({ title, entries }: Outline) => ({ title, blocks: entries.map(({ block }) => block) });
  const body = {
    ...front,
    opening: opening.map(({ block }) => block),
    sections: sections.map(flattened),
    appendices: appendices.map(flattened),
  };
  const references = citationsIn(body).flatMap((key): Reference | [] => source(key) ?? []);
  return { version: 1, ...body, references };
}
