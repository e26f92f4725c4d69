import { describe, expect } from "bun:test";
import * as fc from "fast-check";
import { agreement, numbersIn } from "../../src/audit/numbers.ts";
import { audited, latex, markdown, marks } from "../audit/support.ts";
import { CRASH, holds, mutated, readOrRefused } from "./support.ts";

holds(
  "a printed number is found once, agrees with what it rounds, and not with its neighbour",
  fc.tuple(fc.integer({ min: -1e9, max: 1e9 }), fc.nat(4), fc.constantFrom("plain", "grouped", "exponent")),
  ([steps, digits, style]) => {
    const value = steps / 1e4 + 1.2e-6;
    const fraction = { minimumFractionDigits: digits, maximumFractionDigits: digits };
    const text = {
      plain: value.toFixed(digits),
      grouped: value.toLocaleString("en-GB", fraction).replace("-", "−"),
      exponent: value.toExponential(digits),
    }[style];
    const found = numbersIn(`It scored ${text}, in all.`);
    expect(found.map((one) => [agreement(one, value), agreement(one, value + 2 * one.unit) === 1])).toEqual([
      [1, false],
    ]);
  },
  { runs: 300 },
);

type Row = [name: string, score: string];
const MANUSCRIPTS: Record<string, (rows: Row[]) => string> = {
  "paper.md": (rows) => `# Results\n\n${markdown("Model | Accuracy", ...rows.map((row) => row.join(" | ")))}`,
  "manuscript.md": (rows) =>
    `# Results\n\n<table><tr><th>Model</th><th>Accuracy</th></tr>\n${rows.map(([name, score]) => `<tr><td>${name}</td><td>${score}</td></tr>\n`).join("")}</table>\n`,
  "main.tex": (rows) =>
    latex(
      `\\begin{tabular}{lr}\\toprule\nModel & Accuracy \\\\ \\midrule\n${rows.map(([name, score]) => `${name} & \\best{${score}} \\\\\n`).join("")}\\end{tabular}`,
      "\\newcommand{\\best}[1]{\\textbf{#1}}",
    ),
};
const RESULTS: Record<string, (rows: Row[]) => string> = {
  "results.csv": (rows) => `model,accuracy\n${rows.join("\n")}\n`,
  "results.json": (rows) =>
    JSON.stringify(Object.fromEntries(rows.map(([name, score]) => [name, { accuracy: +score }]))),
  "results.jsonl": (rows) => rows.map(([model, score]) => `${JSON.stringify({ model, accuracy: +score })}\n`).join(""),
  "train.log": (rows) =>
    rows.map(([name, score]) => `2030-01-01 10:00:00 INFO model=${name} accuracy: ${score}\n`).join(""),
};
const NAMES = ["Forest", "Boosting", "Linear", "Perceptron"];
const rowsOf = (scores: number[]) => scores.map((score, at): Row => [NAMES[at] ?? "", (score / 1000).toFixed(3)]);

holds(
  "in every pair of formats, true cells match and a changed one does not",
  fc.tuple(
    fc.constantFrom(...Object.entries(MANUSCRIPTS)),
    fc.constantFrom(...Object.entries(RESULTS)),
    fc.uniqueArray(fc.integer({ min: 51, max: 98 }), { minLength: 4, maxLength: 4 }),
    fc.nat(3),
  ),
  async ([[paper, print], [file, record], hundredths, changed]) => {
    const scores = hundredths.map((score) => 10 * score + 1);
    const printed = rowsOf(scores.map((score, at) => (at === changed ? score + 5 : score)));
    expect(await marks({ [paper]: print(printed), [file]: record(rowsOf(scores)) })).toBe(
      printed.map(([, score], at) => (at === changed ? "!" : "+") + score).join(" "),
    );
  },
  { runs: 24 },
);

describe("a folder with a spoilt file is audited, and every claim keeps its line", () => {
  const rows = rowsOf([912, 884, 701]);
  const prose = "Forest reaches 91.2% accuracy, 2.8 points above Boosting (0.884 ± 0.01) over 3 seeds";
  const papers = {
    "paper.md": `${MANUSCRIPTS["paper.md"]?.(rows)}\n${prose} [1].\n\n${MANUSCRIPTS["manuscript.md"]?.(rows)}\n# References\n\n[1] Sample, A. Trees. 2020.\n`,
    "main.tex": `${MANUSCRIPTS["main.tex"]?.(rows)}`.replace(
      "\\end{document}",
      `\\section{Results}\n${prose.replace("%", "\\%")} \\cite{a}.\n\\begin{thebibliography}{1}\\bibitem{a} A. Sample. Trees. 2020.\\end{thebibliography}\n\\end{document}`,
    ),
  };
  const results = Object.fromEntries(Object.entries(RESULTS).map(([file, record]) => [file, record(rows)]));
  const syntax = [
    ...[
      "\\multicolumn{2}{c}{",
      "\\multirow{9}{*}{",
      "\\\\",
      " & ",
      "\\input{main}",
      "\\def\\a{\\a\\a}\\a",
      "\\caption{",
    ],
    ...[
      "<td colspan=9 rowspan=9>",
      "</td>",
      "<tr>",
      "|---|",
      "mean",
      "std",
      "seed 2",
      "epoch 1",
      "{'a': nan}",
      "±",
      "0.5",
    ],
  ];
  for (const [file, text] of Object.entries({ ...papers, ...results })) {
    const paper = file in papers ? file : "paper.md";
    holds(
      file,
      mutated([text], syntax),
      async (spoilt) => {
        const files = { [paper]: papers["paper.md"], "results.csv": results["results.csv"], [file]: spoilt };
        const report = await readOrRefused(() => audited(files, paper));
        const lines = files[paper]?.split(/\r\n?|\n/).length ?? 0;
        expect(report?.claims.filter(({ line }) => !(line >= 1 && line <= lines)) ?? []).toEqual([]);
        expect(JSON.stringify(report?.skipped ?? [])).not.toMatch(CRASH);
      },
      { runs: 15 },
    );
  }
});
