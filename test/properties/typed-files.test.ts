import { describe, expect } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { loadParts } from "../../src/lab/parts.ts";
import { loadProtocolAt } from "../../src/lab/protocols.ts";
import { readRepositoryManifest } from "../../src/lab/repository-manifest.ts";
import { readLibrary } from "../../src/lab/skills-file.ts";
import { readDefinition } from "../../src/machine/layer-manifest.ts";
import { assetPath } from "../../src/platform/assets.ts";
import { writeAtomic } from "../../src/platform/files.ts";
import { loadSettings } from "../../src/platform/settings.ts";
import { readIdea } from "../../src/stages/agenda/given-proposal.ts";
import { readSeeds, SEEDS_FILE } from "../../src/stages/agenda/seeds.ts";
import { parseProposal } from "../../src/stages/ideation/proposal.ts";
import { asText, sectioned } from "../../src/stages/markdown.ts";
import { checkForm } from "../../src/stages/people/form.ts";
import { parseForm, printForm, readForm } from "../../src/stages/people/form-file.ts";
import { readDraft } from "../../src/stages/protocol/draft.ts";
import { answered } from "../people/said.ts";
import { temporaryFolder } from "../support/context.ts";
import { awkward, holds, mutated, readOrRefused, textFrom } from "./support.ts";

const paper = { id: "study-ab12", version: 1, arms: ["knn"], locate: () => undefined };
const some = awkward.filter(Boolean);

holds(
  "a review form reads back whatever was answered",
  fc.tuple(some, fc.array(awkward), some),
  ([summary, strengths, text]) => {
    const given = { summary, strengths, by: text, weaknesses: [{ text, quote: summary }] };
    expect(parseForm(printForm(paper, answered(given)), "form.toml")).toMatchObject(given);
  },
);

const folder = temporaryFolder();

function saved(name: string, text: string): string {
  writeAtomic(join(folder, name), text);
  return join(folder, name);
}

const words = fc
  .array(fc.constantFrom("trees", "help", "naïve", "5%", "a:b", "x: y", "it's", "<", "R&D", "#1", '"so"'), {
    maxLength: 20,
  })
  .map((chosen) => ["Bagged", ...chosen, "forests"].join(" "));

holds(
  "a skill's front matter reads back, quoted, folded or bare",
  fc.tuple(words, fc.constantFrom("quoted", "folded", "bare"), fc.constantFrom("\n", "\r\n")),
  ([drawn, style, end]) => {
    // In YAML, that would start a comment.
    const description = style === "bare" ? drawn.replaceAll("#", "") : drawn;
    const written = {
      quoted: JSON.stringify(description),
      folded: `>\n  ${description.replace(" ", "\n  ")}`,
      bare: description,
    };
    saved("skill/SKILL.md", `---\nname: skill\ndescription: ${written[style]}\n---\nText.\n`.replaceAll("\n", end));
    expect(readLibrary(join(folder, "skill"))).toMatchObject([
      { skill: { name: "skill", description, text: "Text." } },
    ]);
  },
);

holds(
  "a proposal's parts are found under any style of heading, and in any order",
  fc.tuple(
    words,
    words,
    fc.constantFrom("## @\n", "@\n---\n", "**@**\n\n", "@: ", "# 2. @\n\n"),
    fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
  ),
  ([asked, why, heading, order]) => {
    const parts = [
      ["Question", `${asked}?`],
      ["Motivation", `${why}.`],
      ["Approach", "We bag them."],
    ];
    const text = order.map((at) => heading.replace("@", parts[at]?.[0] ?? "") + parts[at]?.[1]).join("\n\n");
    expect(readIdea(saved("idea.md", text))).toMatchObject({
      topic: `${asked}?`,
      proposal: { motivation: [`${why}.`], rationale: ["We bag them."] },
    });
  },
);

function proposalOf(motivation: string, label: string) {
  const design = { screened: 0, arms: [{ role: "baseline", label, recipe: "tree" }], controls: [] };
  const page = sectioned("Proposal", "Edit it.", {
    Question: asText(label),
    Motivation: asText(motivation) || " ",
    Rationale: "Trees vary.",
    Design: `\`\`\`json\n${JSON.stringify({ version: 1, ...design }, null, 2)}\n\`\`\``,
  });
  return { design, page };
}

const markup = fc.oneof(
  awkward,
  textFrom(["\n## Design\n", "\n```", "json\n", "{}", "\u2028", "## Rationale", "We bag. "]),
);

holds(
  "no prose or label changes what else is read from a study's proposal",
  fc.tuple(markup, markup.filter(Boolean), fc.constantFrom("\n", "\r\n")),
  ([motivation, label, end]) => {
    const { design, page } = proposalOf(motivation, label);
    const read = parseProposal(page.replaceAll("\n", end), "proposal.md");
    expect(read).toMatchObject({ ...design, rationale: ["Trees vary."] });
    expect(read.motivation.join("").replace(/\s/g, "")).toBe(motivation.replace(/\s/g, ""));
  },
  { runs: 300, examples: [["", "\u2028## Rationale", "\n"]] },
);

const shipped = (path: string) => readFileSync(assetPath(path), "utf8");
cpSync(assetPath("protocols/tabular-regression"), join(folder, "mine"), { recursive: true });
const FILES: Record<string, [valid: string, read: (path: string) => unknown]> = {
  "idea.md": [
    '---\ntitle: Bagging\n---\n# Question\nDoes it help?\n\n## Motivation\n- Trees vary.\n\n## Design\n```json\n{"arms": [{"role": "baseline", "label": "a tree", "recipe": "tree"}]}\n```\n',
    readIdea,
  ],
  "proposal.md": [proposalOf("Trees vary.", "a tree").page, (path) => parseProposal(readFileSync(path, "utf8"), path)],
  "added/parts/knn.py": [
    shipped("protocols/tabular-regression/parts/knn.py")
      .replace("# /// part\n", "$&# version = 1\n")
      .replace(/^# \w+ = \{ kinds.*\n/gm, ""),
    () => loadParts([join(folder, "added")]),
  ],
  "form.toml": [
    printForm(paper, answered({ weaknesses: [{ text: "Small.", arm: "knn" }] })).replace(/^(#.*)?\n/gm, ""),
    (path) => printForm(paper, readForm(path)) && checkForm(readForm(path), paper),
  ],
  "form.json": [
    JSON.stringify(answered({ strengths: ["Clear."], weaknesses: ["Small."] })),
    (path) => printForm(paper, readForm(path)) && checkForm(readForm(path), paper),
  ],
  "skill/SKILL.md": [
    "---\nname: skill\ndescription: Bags trees.\nmetadata:\n  category: statistics\n---\nText.\n",
    () => readLibrary(join(folder, "skill")),
  ],
  "config.toml": [
    'cores = 2\noffline = true\nliterature = ["arxiv"]\nabilities = "code,judge"\napi-url = "http://localhost/v1"\nrole = ["peer=api:a"]\n',
    () => loadSettings({ home: folder }, {}),
  ],
  [SEEDS_FILE]: ['version = 1\ndirections = ["Does bagging help?", "knn"]\n', () => readSeeds({ home: folder })],
  "layer.toml": [shipped("env-layers/torch/layer.toml"), () => readDefinition(folder)],
  "research.toml": [
    readFileSync(join(import.meta.dir, "../../docs/example-repository/research.toml"), "utf8"),
    () => readRepositoryManifest(folder),
  ],
  "design.toml": [
    shipped("src/lab/protocol-scaffold/design.toml"),
    (path) => readDraft({ "design.toml": readFileSync(path, "utf8"), "evaluator.py": "", "baseline.py": "" }, []),
  ],
  "mine/protocol.toml": [
    shipped("protocols/tabular-regression/protocol.toml").replace(/^name = .*/m, 'name = "mine"'),
    () => loadProtocolAt(join(folder, "mine")),
  ],
};

describe("a file that a person spoilt is read, or refused with a remedy", () => {
  const syntax = [
    "[]",
    "{}",
    "[[a]]",
    " = ",
    '""',
    "'''",
    "true",
    "-1",
    "1.5",
    "2020-01-01",
    "inf",
    "---",
    "## ",
    "```",
    "&a",
    "*a",
  ];
  for (const [name, [valid, read]] of Object.entries(FILES)) {
    holds(
      name,
      mutated([valid], syntax),
      async (text) => {
        const path = saved(name, text);
        if (text === valid) expect(read(path)).toBeDefined();
        else await readOrRefused(() => read(path));
      },
      { runs: name.startsWith("mine") ? 20 : 60, examples: [valid] },
    );
  }
});
