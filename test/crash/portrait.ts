import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

/** Every file of a workspace by its path, with only what `MASKS` and `portraitOf` name taken out. */
export type Portrait = Record<string, string>;

const TIMING_SENTENCE = /Fitting and predicting took [^;]*; timing decides nothing here/g;
/** From its heading to the end of the table, in Markdown and in LaTeX. */
const SECONDS_TABLE = /(?:\| Seconds \||& Seconds \\\\)\n.*?(?:\n\n|\\bottomrule)/gs;
const LAST_CELL = /[\d.]+(?= \|$| \\\\$)/gm;

type Json = Record<string, unknown>;

/** Leaves out the values that `drop` picks. It is given each key, and the object that holds it. */
function without(drop: (key: string, holder: Json) => boolean) {
  return (text: string) =>
    JSON.stringify(
      JSON.parse(text),
      function (this: Json, key, value) {
        return drop(key, this) ? undefined : value;
      },
      1,
    );
}

const keys = (...names: string[]) => without((key) => names.includes(key));
const byLine = (mask: (text: string) => string) => (text: string) =>
  text.split("\n").filter(Boolean).map(mask).join("\n");
const isTiming = ({ fact }: Json) => `${fact}`.startsWith("results/cost/");
const isTimingSentence = ({ inlines, text }: Json) =>
  JSON.stringify([inlines, text]).includes("timing decides nothing");

/** The first that matches a path applies. A file that none matches is compared byte for byte. */
const MASKS: [RegExp, (text: string) => string][] = [
  // Time and memory, and the clock and hashes that chain the lines.
  [/^experiment\/ledger\.jsonl$/, byLine((line) => keys("cost")(JSON.stringify(JSON.parse(line).event)))],
  [/^experiment\/results\.json$/, keys("cost")],
  [/^study\.json$/, keys("created", "seconds")],
  // The sentence on timing goes whole, as it names the quicker arm first.
  [
    /^paper\/(document|blueprint)\.json$/,
    without((key, holder) => (isTiming(holder) && key !== "fact") || isTimingSentence(holder)),
  ],
  [
    /^paper\/paper\.(md|tex)$/,
    (text) => text.replace(TIMING_SENTENCE, "TIMING").replace(SECONDS_TABLE, (table) => table.replace(LAST_CELL, "T")),
  ],
  // Set from the document, and compressed. Only its being whole is compared.
  [/^paper\/paper\.pdf$/, (text) => `${text.slice(0, 5)} ${text.trimEnd().slice(-5)}`],
  // These prompts hold the results, and so their timings.
  [/^transcript\/\d+-(discussion|reviewer)/, keys("key", "messages", "seconds")],
  [/^transcript\//, keys("seconds")],
  // A summary that was written before a kill is afterwards found in the library's cache, and marked so.
  [/^ideation\/survey\.json$/, keys("cached")],
  [/^journal\/\w+\//, keys("input", "at", "cached")],
  [/^review\/reviews\.jsonl$/, byLine(keys("at"))],
  // `verify` holds it against the files.
  [/^manifest\.json$/, (text) => Object.keys(JSON.parse(text).files).length.toString()],
];

/** Everywhere, it masks the study's id and day, its home, its server's port and the ids of reviews. */
export function portraitOf(workspace: string, home: string): Portrait {
  const read = (path: string) => readFileSync(join(workspace, path), path.endsWith(".pdf") ? "latin1" : "utf8");
  const day = JSON.parse(read("study.json")).created.slice(0, 10);
  const timed = timedFigure(read("paper/paper.md"));
  const portrait: Portrait = {};
  for (const path of [...new Bun.Glob("**").scanSync(workspace)].sort()) {
    const mask = MASKS.find(([pattern]) => pattern.test(path))?.[1];
    const text = path.startsWith(`paper/figures/${timed}.`) ? "" : (mask?.(read(path)) ?? read(path));
    const masked = text
      .replaceAll(home, "HOME")
      .replaceAll(basename(workspace), "ID")
      .replaceAll(day, "DAY")
      .replace(/127\.0\.0\.1:\d+/g, "SERVER")
      .replace(/model-[0-9a-f]{8}\b/g, "REVIEW");
    // A step's file is named by the hash of its input, which may hold any of these.
    const name = path.replace(/^(journal\/.*)\.\w{16}\.json$/, "$1");
    portrait[name] = [...(portrait[name]?.split("\0") ?? []), masked].sort().join("\0");
  }
  return portrait;
}

/** The drawing of score against time. Its points are compared in the document. */
function timedFigure(markdown: string): string {
  return `figure-${/\*\*Figure (\d+)\.\*\*.* against the time to fit and predict/.exec(markdown)?.[1]}`;
}

/** For each file that differs, the first line that does. */
export function differences(expected: Portrait, found: Portrait): string[] {
  return Object.keys({ ...expected, ...found }).flatMap((path) => {
    if (expected[path] === found[path]) return [];
    const [a, b] = [expected[path]?.split("\n"), found[path]?.split("\n")];
    if (!a || !b) return [`${path} is ${a ? "missing" : "extra"}`];
    const line = [...a, undefined].findIndex((text, index) => text !== b[index]);
    return [`${path}, line ${line + 1}:\n- ${a[line]}\n+ ${b[line]}`];
  });
}
