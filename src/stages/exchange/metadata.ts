import { basename, extname } from "node:path";
import { version } from "../../../package.json";
import type { DatasetRef } from "../../evidence/contract.ts";
import { listed } from "../../evidence/words.ts";
import { sha256 } from "../../platform/hash.ts";
import { titleOf } from "../agenda/earlier.ts";
import { FILES, methodFile } from "../artifacts.ts";
import { writersOf } from "../writing/roles.ts";
import { dataFile, METADATA_FILE, SHELVES } from "./crate.ts";
import { usedDatasets } from "./data.ts";
import type { Frozen } from "./frozen.ts";
import type { Source } from "./source.ts";

const PROFILE = "https://w3id.org/ro/wfrun/process/0.5";
const SOFTWARE = `urn:research:software:${version}`;
const NO_LICENCE = "No licence was stated. Ask the study's owner before you reuse it.";

const MEDIA: Record<string, string> = {
  ".json": "application/json",
  ".jsonl": "application/jsonl",
  ".md": "text/markdown",
  ".py": "text/x-python",
  ".pdf": "application/pdf",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".tex": "application/x-tex",
  ".bib": "application/x-bibtex",
  ".toml": "application/toml",
  ".csv": "text/csv",
  ".log": "text/plain",
  ".txt": "text/plain",
  ".patch": "text/x-diff",
};

export interface Credit {
  /** The person who answers for the study. */
  by?: string;
  /** An address, or a name such as CC-BY-4.0. */
  license?: string;
}

const link = (id: string) => ({ "@id": id });
/** roc-validator does not take "Z" for ISO 8601. */
const withOffset = (instant: string): string => instant.replace(/Z$/, "+00:00");
const idOf = (path: string): string => path.split("/").map(encodeURIComponent).join("/");
const inStudy = (path: string) => link(idOf(`${SHELVES.study}/${path}`));

/** RO-Crate 1.1, under the Process Run Crate profile: one action for the trials, and one for the paper. */
export function metadataOf(source: Source, frozen: Frozen, files: Map<string, Buffer>, credit: Credit): object {
  const { record } = source;
  const datasets = usedDatasets(frozen);
  const absent = datasets.filter(({ hash }) => !files.has(dataFile(hash)));
  const dataLink = ({ hash }: DatasetRef) => link(files.has(dataFile(hash)) ? dataFile(hash) : `#data-${hash}`);
  const licence = credit.license && URL.canParse(credit.license) ? credit.license : "#licence";
  const person = credit.by === undefined ? undefined : link("#person");
  const times = (source.read(FILES.ledger) ?? "")
    .trim()
    .split("\n")
    .map((line) => withOffset(JSON.parse(line).at));
  const action = {
    "@type": "CreateAction",
    instrument: link(SOFTWARE),
    agent: person,
    actionStatus: "http://schema.org/CompletedActionStatus",
  };
  const graph = [
    {
      "@id": METADATA_FILE,
      "@type": "CreativeWork",
      conformsTo: link("https://w3id.org/ro/crate/1.1"),
      about: link("./"),
    },
    {
      "@id": "./",
      "@type": "Dataset",
      conformsTo: link(PROFILE),
      identifier: record.id,
      name: titleOf(source.path) || record.topic,
      description: `${frozen.contract.question.sentence} A study made by research, with its paper, its code and the ledger of its trials.`,
      datePublished: withOffset(new Date().toISOString()),
      license: link(licence),
      author: person,
      mainEntity: inStudy("paper/paper.pdf"),
      mentions: [link("#experiment"), link("#writing")],
      hasPart: [...files.keys()].map((path) => link(idOf(path))),
    },
    { "@id": PROFILE, "@type": "CreativeWork", name: "Process Run Crate", version: "0.5" },
    {
      "@id": licence,
      "@type": "CreativeWork",
      name: credit.license ?? "None stated",
      description: credit.license ? "For the study. Data sets keep the terms of their sources." : NO_LICENCE,
    },
    { "@id": SOFTWARE, "@type": "SoftwareApplication", name: "research", softwareVersion: version },
    ...(person ? [{ ...person, "@type": "Person", name: credit.by }] : []),
    {
      "@id": "#experiment",
      ...action,
      name: "Running the trials",
      description: `The trials of the contract, under the protocol ${frozen.workbench.protocol.name}. \`research reproduce\` runs the sealed ones again.`,
      startTime: times[0],
      endTime: times[frozen.events.findLastIndex(({ type }) => type === "trial")],
      object: [
        ...[FILES.contract, FILES.environment, ...[...frozen.methods.keys()].map(methodFile)].map(inStudy),
        ...datasets.map(dataLink),
      ],
      result: [FILES.ledger, FILES.results].map(inStudy),
    },
    {
      "@id": "#writing",
      ...action,
      name: "Writing the paper",
      description: `The harness composed every measurement from the ledger. ${record.model ? `The language model ${listed(writersOf(record))} took part.` : "No language model took part."}`,
      endTime: times.at(-1),
      object: [FILES.contract, FILES.results].map(inStudy),
      result: [FILES.document, "paper/paper.pdf", "paper/paper.tex", "paper/paper.md"].map(inStudy),
    },
    ...absent.map((one) => ({
      ...dataLink(one),
      "@type": "CreativeWork",
      name: one.name,
      description: `${one.source}. It was left out of this crate.`,
      sha256: one.hash,
    })),
    ...[...files].map(([path, content]) => {
      const dataset = datasets.find(({ hash }) => dataFile(hash) === path);
      return {
        "@id": idOf(path),
        "@type": "File",
        name: dataset?.name ?? basename(path),
        description: dataset && `${dataset.source}. As prepared for the trials, sealed items included.`,
        encodingFormat: MEDIA[extname(path)] ?? "application/octet-stream",
        contentSize: String(content.length),
        sha256: sha256(content),
      };
    }),
  ];
  const terms = { sha256: "https://w3id.org/ro/terms/workflow-run#sha256" };
  return { "@context": ["https://w3id.org/ro/crate/1.1/context", terms], "@graph": graph };
}
