import { stringify } from "smol-toml";
import { listed, slug } from "../evidence/words.ts";
import { prettyJson } from "../platform/files.ts";
import { hashOf, sha256 } from "../platform/hash.ts";
import { fill } from "../platform/template.ts";
import { type Files, frozen } from "./protocol-frozen.ts";
import type { Repository } from "./repository.ts";
import interfaceText from "./repository-interface.md" with { type: "text" };
import { methodOfFiles } from "./repository-method.ts";

const RUN_TIME = {
  name: "run-time",
  label: "run time",
  definition: "The seconds that the evaluation command took, by the harness's clock.",
  better: "lower",
  scale: "log-ratio",
  effect: 0.2,
  margin: Math.LN2,
};

function editableFiles({ editable, files }: Repository): Record<string, string> {
  return Object.fromEntries(editable.map((path) => [path, files.get(path)?.toString() ?? ""]));
}

/** An ordinary protocol's folder, around the shared harness in `_repository`. */
export function repositoryProtocol(repository: Repository): { name: string; files: Files } {
  const { manifest, files, editable, sealed, context, label } = repository;
  const shelfOf = (path: string) => (sealed.includes(path) ? "sealed" : context.includes(path) ? "context" : "data");
  // With no sealed file, the command makes its sealed items itself.
  const holders = sealed.length > 0 ? sealed : [...files.keys()].filter((path) => !editable.includes(path));
  const plan = {
    version: 1,
    arguments: manifest.command.slice(1),
    editable,
    metrics: manifest.metrics.map(({ name }) => name),
    items: manifest.items ?? null,
    sealedHash: hashOf(holders.map((path) => sha256(files.get(path) ?? "")).sort()),
  };
  const stem = slug(label).slice(0, 40).replace(/-$/, "");
  const dataset = {
    name: stem,
    description: `What the lab's evaluation of ${label} scores.`,
    source: "The lab's repository",
    rows: Object.values(manifest.items ?? { development: 1, sealed: 1 }).reduce((sum, count) => sum + count),
    prepare: { sealedHash: plan.sealedHash },
  };
  return frozen(stem, (name) => ({
    ...Object.fromEntries([...files].map(([path, content]) => [`${shelfOf(path)}/${path}`, content])),
    "protocol.toml": `${stringify(protocolManifest(name, repository))}\n`,
    "datasets.toml": `${stringify({ version: 1, datasets: [dataset] })}\n`,
    "repository.json": prettyJson(plan),
    "starter.py": methodOfFiles(editableFiles(repository)),
  }));
}

function protocolManifest(name: string, { manifest, label, editable, sealed }: Repository): object {
  const own = manifest.metrics.map((metric) => ({
    ...metric,
    label: metric.label ?? metric.name.replaceAll("-", " "),
    definition: metric.definition ?? `The value that the lab's evaluation command reports as ${metric.name}.`,
    margin: metric.margin ?? 2 * metric.effect,
  }));
  const metrics = own.length > 1 || own[0]?.name === RUN_TIME.name ? own : [...own, RUN_TIME];
  const command = manifest.command.join(" ");
  const description = manifest.description ?? `The lab's own code for ${label}.`;
  const procedure = [
    `Each trial ran the lab's command “${command}” in the sandbox, on a fresh copy of the repository with the arm's own ${listed(editable)}.`,
    "All other files were frozen by their hashes.",
    "The command was given a seed and a split: the development split until the arms were frozen, and then the sealed one.",
    sealed.length > 0 && "Files that the lab named as sealed were absent from development trials.",
    manifest.items
      ? "It wrote its scores item by item, or group by group, and the harness averaged them and formed up to 20 blocks for the jackknife."
      : "It wrote one number for each metric.",
  ];
  const limits = [
    "The edited code ran in one sandbox with the lab's evaluation, so it could have read the sealed files or written the results itself; only a reading of the change can rule that out.",
    sealed.length === 0 &&
      "No file was sealed, so the code that makes the sealed split could be read during development.",
    !manifest.items &&
      "The lab's command gives one number per trial, so the noise of the scored items is unknown; an interval from seeds alone would be too narrow, and none is given.",
  ];
  return {
    version: 1,
    name,
    label,
    description,
    include: "_repository",
    task: name,
    evaluator: "lab",
    offered: false,
    layer: manifest.layer,
    gpus: manifest.gpus,
    baseline: "unchanged",
    dummy: "unchanged",
    lineup: ["unchanged"],
    metric: metrics[0]?.name,
    guards: metrics.slice(1).map((metric) => metric.name),
    procedure: procedure.filter(Boolean).join(" "),
    interface: fill(interfaceText, { description, command, editable: listed(editable), layer: manifest.layer }),
    conditions: [],
    families: [],
    budget: { tuning: 1, maxRows: Math.max(1, manifest.items?.training ?? 0) },
    wording: {
      items: manifest.items ? "items" : "scores",
      untreated: "the unchanged code",
      limits: limits.filter(Boolean),
    },
    metrics,
  };
}
