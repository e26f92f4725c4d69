import { mean } from "../../evidence/distributions.ts";
import type { Verdict } from "../claim.ts";
import { derivedMatch, exactValue, follows, OPERATIONS, type Operand, roundsTo } from "../derived.ts";
import { nearlyAgrees, shown } from "../numbers.ts";
import type { Cell, Heading } from "./table.ts";

const CHANGE =
  /Δ|∆|\b(delta|diff\w*|gains?|improvements?|improv|imp|change|drop|reduction|speed-?up|ratio|gap|overhead|vs|share)\b/i;
const AVERAGE = /^(avg|average|mean)\b[^\p{L}]*$/iu;
const MOST_LINES = 30;

/** A way to compute a derived line from the others. It gives nothing where an operand is unconfirmed. */
type Rule = (cell: Cell) => { operation: string; operands: Operand[]; value: number; agrees: boolean } | undefined;

function isDerived(headings: Heading[]): boolean {
  return headings.some(({ text }) => CHANGE.test(text) || AVERAGE.test(text));
}

/** Judges columns and rows of differences, ratios and averages, by the rule that most of their cells follow. */
export function judgeDerived(verdicts: Map<Cell, Verdict>): void {
  const cells = [...verdicts.keys()];
  const views = [
    {
      line: (cell: Cell) => cell.column,
      across: (cell: Cell) => String(cell.row),
      headings: (cell: Cell) => cell.columnHeadings,
    },
    {
      line: (cell: Cell) => String(cell.row),
      across: (cell: Cell) => cell.column,
      headings: (cell: Cell) => cell.rowHeadings,
    },
  ];
  for (const { line, across, headings } of views) {
    const operands = new Map<string, Operand>();
    for (const [cell, { status, quantity }] of verdicts) {
      if (status === "match" && quantity)
        operands.set(`${line(cell)} ${across(cell)}`, { printed: cell.printed, quantity });
    }
    const [derived, plain] = [true, false].map((wanted) =>
      cells.filter((cell) => isDerived(headings(cell)) === wanted),
    );
    const lines = [...new Set(plain?.map(line))].slice(0, MOST_LINES);
    const places = [...new Set(cells.map(across))].slice(0, MOST_LINES);
    for (const members of Map.groupBy(derived ?? [], line).values()) {
      const own = (name: string, cell: Cell): Operand | undefined => operands.get(`${name} ${across(cell)}`);
      const averaged = members.some((cell) => headings(cell).some(({ text }) => AVERAGE.test(text)));
      const rules = averaged
        ? [averageRule((cell) => lines.map((name) => own(name, cell)))]
        : lines.flatMap((first) => [
            ...lines.flatMap((second) => pairRules((cell) => [own(first, cell), own(second, cell)])),
            shareRule((cell) => own(first, cell), members),
            ...places.flatMap((base) => pairRules((cell) => [own(first, cell), operands.get(`${first} ${base}`)])),
            ...pairRules((cell) => [
              own(first, cell),
              operands.get(`${first} ${places[places.indexOf(across(cell)) - 1]}`),
            ]),
          ]);
      apply(rules, members, verdicts);
    }
  }
}

function pairRules(operandsOf: (cell: Cell) => (Operand | undefined)[]): Rule[] {
  return Object.entries(OPERATIONS).map(([operation, compute]) => (cell) => {
    const [a, b] = operandsOf(cell);
    if (!a || !b || a === b) return undefined;
    return {
      operation,
      operands: [a, b],
      value: compute(exactValue(a), exactValue(b)),
      agrees: follows(cell.printed, operation, a, b),
    };
  });
}

function averageRule(operandsOf: (cell: Cell) => (Operand | undefined)[]): Rule {
  return (cell) => {
    const all = operandsOf(cell);
    const operands = all.filter((operand) => operand !== undefined);
    if (operands.length < Math.max(2, all.length)) return undefined;
    const [value, rounded] = [mean(operands.map(exactValue)), mean(operands.map(({ printed }) => printed.value))];
    return {
      operation: "mean",
      operands,
      value,
      agrees: roundsTo(cell.printed, value) || roundsTo(cell.printed, rounded),
    };
  };
}

function shareRule(operandOf: (cell: Cell) => Operand | undefined, members: Cell[]): Rule {
  const all = members.flatMap((cell) => operandOf(cell) ?? []);
  const total = all.length * mean(all.map(exactValue));
  return (cell) => {
    const operand = operandOf(cell);
    if (!operand || all.length < members.length) return undefined;
    const value = (100 * exactValue(operand)) / total;
    return { operation: "share of the total", operands: [operand], value, agrees: roundsTo(cell.printed, value) };
  };
}

function apply(rules: Rule[], members: Cell[], verdicts: Map<Cell, Verdict>): void {
  const scored = rules.map((rule) => {
    const agreeing = members.filter((cell) => cell.printed.digits > 0 && rule(cell)?.agrees);
    return { rule, count: agreeing.length, digits: agreeing.reduce((sum, { printed }) => sum + printed.digits, 0) };
  });
  const [best] = scored.sort((a, b) => b.digits - a.digits);
  // The more rules were tried, the more digits must agree.
  const tried = rules.filter((rule) => members.some(rule)).length;
  if (!best || best.digits < (tried > 12 ? 3 : 2) || 3 * best.count < members.filter(best.rule).length) return;
  const established = best.count >= 2 && best.digits >= 4 && 2 * best.count >= members.filter(best.rule).length;
  for (const cell of members) {
    const outcome = best.rule(cell);
    if (!outcome || verdicts.get(cell)?.status === "match") continue;
    const verdict = derivedMatch(outcome.operation, outcome.operands);
    const size = { ...cell.printed, value: Math.abs(cell.printed.value), scales: [1] };
    if (outcome.agrees) verdicts.set(cell, verdict);
    else if (established && !cell.printed.hedged && !nearlyAgrees(size, Math.abs(outcome.value))) {
      const reason = `The ${outcome.operation} that the other cells give would be ${shown(outcome.value)} here.`;
      verdicts.set(cell, { ...verdict, status: "mismatch", reason });
    }
  }
}
