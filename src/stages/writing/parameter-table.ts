import type { ParamValue } from "../../evidence/part.ts";
import type { Block } from "../../paper/document.ts";
import { atLevel } from "./claims.ts";
import type { Evidence, Path } from "./evidence.ts";
import { code, phrase, say, series, type Words } from "./sentence.ts";
import { heading, MOST_DATA_COLUMNS, table } from "./tables.ts";

function printed(evidence: Evidence, path: Path, value: ParamValue | undefined): Words {
  return value === null ? evidence.wording(path, "none") : evidence.fact(path, "text");
}

/** More than two numbers are given as a range. */
function searched(evidence: Evidence, arm: string, key: string): Words {
  const values = evidence.results.searched[arm]?.[key] ?? [];
  const words = values.map((value, place) => printed(evidence, ["results", "searched", arm, key, place], value));
  const numbers = values.filter((value) => typeof value === "number").length;
  return series(numbers > 2 ? [phrase`${words[0]} to ${words[numbers - 1]}`, ...words.slice(numbers)] : words);
}

/** The parameters of the arms that the question is about, at the primary level. */
export function parameterTables(evidence: Evidence): Block[] {
  const { level, results } = evidence;
  const names = evidence.datasets.slice(0, MOST_DATA_COLUMNS).map(({ name }) => name);
  const groups = evidence.asked.map((arm) => {
    const chosen = (dataset: string) => results.params[arm.name]?.[dataset]?.[level] ?? {};
    const keys = [...new Set(names.flatMap((name) => Object.keys(chosen(name))))];
    const cell = (name: string, key: string): Words =>
      key in chosen(name) && printed(evidence, ["results", "params", arm.name, name, level, key], chosen(name)[key]);
    return {
      title: heading(arm),
      rows: keys.map((key) => [
        key.replaceAll("_", " "),
        searched(evidence, arm.name, key),
        ...names.map((name) => cell(name, key)),
      ]),
    };
  });
  if (groups.every(({ rows }) => rows.length === 0)) return [];
  const caption = [
    say`${atLevel(evidence)}the values that tuning tried, and those that it chose.`,
    say`Those of every arm are in ${code("experiment/results.json")}.`,
  ];
  return [table("parameters", caption, ["Parameter", "Tried", ...names], 2, groups)];
}
