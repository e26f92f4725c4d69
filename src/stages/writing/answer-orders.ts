import type { Arm } from "../../evidence/contract.ts";
import { NONE } from "../../evidence/measures.ts";
import { onScale } from "../../evidence/paired.ts";
import { gainOf } from "../../evidence/reading.ts";
import type { Inline, Sentence } from "../../paper/document.ts";
import type { Answer } from "./answer.ts";
import { atLevel, claim, claimsOn, difference, heldFixed, overData, relation, tally } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import { phrase, say, series, type Words } from "./sentence.ts";

/** The answers that put arms or levels in order: which is best, and from what level on. */

export function rankingAnswer(evidence: Evidence): Answer {
  const { metric, headline } = evidence;
  const { order = [], leaders = [] } = evidence.results.ranking ?? {};
  const at = (list: "order" | "leaders", index: number, name: string): Inline =>
    evidence.wording(["results", "ranking", list, index], evidence.arm(name).label);
  const count = evidence.fact(["contract", "question", "arms", "length"], "words");
  const [runnerUp] = headline;
  if (order.length === 0 || !runnerUp) {
    return {
      finding: phrase`${count} methods could not be ranked in ${metric.label}`,
      claims: claimsOn(evidence, headline.slice(0, 1)),
      quoted: [],
    };
  }
  const [first, ...rest] = order.map(
    (name, index) => phrase`${at("order", index, name)} (${evidence.score(evidence.arm(name))})`,
  );
  const [best, ...peers] = leaders.map((name, index) => at("leaders", index, name));
  const separated = leaders.length < order.length;
  const finding =
    peers.length === 0
      ? phrase`${best} gave the best ${metric.label} of ${count} methods`
      : separated
        ? phrase`${series([best, ...peers])} led a field of ${count} methods in ${metric.label}`
        : phrase`none of ${count} methods was clearly best in ${metric.label}`;
  const others = separated && ", and did clearly better than all the rest";
  const separation =
    peers.length === 0
      ? say`${best} did clearly better than every other method.`
      : say`${best} could not be separated from ${series(peers, "or")}${others}.`;
  const claims = [
    say`${atLevel(evidence)}${overData(evidence)}, ${first} ranked first in ${metric.label}, followed by ${series(rest)}.`,
    separation,
    ...otherLeaders(evidence),
  ];
  return { finding: phrase`${atLevel(evidence)}${finding}${heldFixed(evidence)}`, claims, quoted: [runnerUp] };
}

/** A ranking at one level need not hold at the next. This gives the hardest level at which another arm leads by an effect of interest. */
export function otherLeaders(evidence: Evidence): Sentence[] {
  const { asked, levels, metric, results } = evidence;
  const [first] = asked;
  if (!results.ranking || !first) return [];
  const upsets = levels.flatMap((level) => {
    const gain = (arm: Arm): number =>
      gainOf(onScale(evidence.point(evidence.scorePath(arm, level))?.value, metric.scale), metric);
    const best = asked.reduce((leader, arm) => (gain(arm) > gain(leader) ? arm : leader), first);
    const scores = phrase`${evidence.score(best, level)}, against ${evidence.score(first, level)} for ${first.label}`;
    return gain(best) - gain(first) >= metric.effect
      ? [phrase`with ${evidence.levelNamed(level).label}, ${best.label} had the best estimate (${scores})`]
      : [];
  });
  return upsets.length > 0 ? [say`The order depends on the level: ${upsets.at(-1)}.`] : [];
}

/** Which arms the hardest level cost least and most. These are estimates, and are said to be. */
export function extremesOfDrop(evidence: Evidence): Sentence[] {
  const hardest = evidence.levels.at(-1) ?? NONE;
  const drops = evidence.asked
    .flatMap((arm) => evidence.drop(arm, hardest) ?? [])
    .map((drop) => ({ drop, gain: gainOf(drop.result.difference ?? Number.NaN, evidence.metric) }))
    .toSorted((x, y) => y.gain - x.gain);
  const [least, most] = [drops[0], drops.at(-1)];
  if (!least || !most || least === most || drops.some(({ gain }) => Number.isNaN(gain))) return [];
  const [mild, harsh] = [least, most].map(({ drop }) => phrase`${drop.a.label} (${difference(evidence, drop)})`);
  const span = `between ${evidence.levelNamed(NONE).label} and ${evidence.levelNamed(hardest).label}`;
  if (drops.length === 2) {
    const [one, other] = [least, most].map(({ drop }) => phrase`${difference(evidence, drop)} for ${drop.a.label}`);
    return [say`${span}, the estimated change was ${one} and ${other}.`];
  }
  if (least.gain < 0) return [say`${span}, the estimated loss was smallest for ${mild} and largest for ${harsh}.`];
  return [say`${span}, the estimated change was most favourable for ${mild} and least for ${harsh}.`];
}

function crossingOf(evidence: Evidence, arm: Arm): { before: Inline; after: Inline | undefined; level: string } {
  const { before = NONE, after = null } = evidence.results.crossings[arm.name] ?? {};
  const at = (side: string, level: string): Inline =>
    evidence.wording(["results", "crossings", arm.name, side], evidence.levelNamed(level).label);
  return {
    before: at("before", before),
    after: after === null ? undefined : at("after", after),
    level: after ?? before,
  };
}

export function toleranceAnswer(evidence: Evidence): Answer {
  const { metric, asked } = evidence;
  const groups = [...Map.groupBy(asked, ({ name }) => evidence.results.crossings[name]?.after).values()];
  const findings: Words[] = [];
  const brackets: Sentence[] = [];
  for (const arms of groups) {
    if (!arms[0]) continue;
    const who = series(arms.map(({ label }) => label));
    const { before, after } = crossingOf(evidence, arms[0]);
    const lead = findings.length > 0 && "; ";
    if (after) findings.push(phrase`${lead}${who} first did clearly worse in ${metric.label} with ${after}`);
    else findings.push(phrase`${lead}${who} showed no clear loss of note in ${metric.label} even with ${before}`);
    brackets.push(
      after
        ? say`For ${who}, the first clear loss comes between ${before} and ${after}.`
        : say`For ${who}, no level gave a clear loss of note.`,
    );
  }
  const quoted = asked.flatMap((arm) => evidence.drop(arm, crossingOf(evidence, arm).level) ?? []).slice(0, 2);
  return { finding: findings, claims: [...claimsOn(evidence, quoted), ...brackets], quoted };
}

export function crossingAnswer(evidence: Evidence): Answer {
  const { headline, metric, contract } = evidence;
  const [start] = headline;
  if (!start) throw new Error("A crossing has no contrasts");
  const { before, after, level } = crossingOf(evidence, start.a);
  const turn = headline.find(({ contrast }) => contrast.a.level === level) ?? start;
  const quoted = [...new Set([start, turn])];
  const claims = [
    ...claimsOn(evidence, [start], false),
    claim(evidence, turn, atLevel(evidence, level)),
    ...tally(evidence, turn),
  ];
  if (after) {
    const finding = phrase`${relation(evidence, turn)} once there was ${after}`;
    return { finding, claims: [...claims, say`The change comes between ${before} and ${after}.`], quoted };
  }
  const finding = phrase`neither ${start.a.label} nor ${start.b.label} overtook the other in ${metric.label} under ${contract.condition?.label}`;
  return { finding, claims: [...claims, say`No crossing was reached, up to and including ${before}.`], quoted };
}
