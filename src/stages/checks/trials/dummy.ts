import { mean } from "../../../evidence/distributions.ts";
import { primaryLevel } from "../../../evidence/grid.ts";
import { intervalOf, pool } from "../../../evidence/interval.ts";
import { metricOfSkill } from "../../../evidence/measures.ts";
import { differenceOf, onScale, pair } from "../../../evidence/paired.ts";
import { gainInterval, gainOf } from "../../../evidence/reading.ts";
import { type NamedArm, nameArms } from "../../writing/names.ts";
import { phrase, say } from "../../writing/sentence.ts";
import { raise } from "../raise.ts";
import { byPlace, type Check, dummyOf, isDummy, isWritten, pointTo, type Scored, scored, type View } from "./view.ts";

/** The most of the best arm's lead over the dummy that a baseline may have, and still be at the dummy's level. */
const SLIVER = 0.2;

/** By data set, at the primary level. Tuning's winner was picked for its score, so it counts only without a pilot. */
function cellsOf(view: View, arm: NamedArm): Scored[][] {
  const own = scored(view.settled(arm)).filter(({ level }) => level === primaryLevel(view.contract));
  const repeated = own.filter(({ phase }) => phase !== "tune");
  return byPlace(repeated.length > 0 ? repeated : own).map((cell) => cell.toSorted((a, b) => a.seed - b.seed));
}

function sideBySide(view: View, arm: NamedArm, dummy: NamedArm): [Scored[], Scored[]][] {
  const floors = cellsOf(view, dummy);
  return cellsOf(view, arm).flatMap((own) => {
    const floor = floors.find(([first]) => first?.dataset === own[0]?.dataset);
    return floor ? [[own, floor]] : [];
  });
}

/** On the metric's scale, and turned so that more is better. NaN where it is unknown. */
function leadOver(view: View, arm: NamedArm, dummy: NamedArm): number {
  const { contract, evidence } = view;
  const metric = metricOfSkill(contract.metrics);
  const scaled = (value?: number | null) => onScale(value === 0 ? Number.MIN_VALUE : value, metric.scale);
  if (evidence) {
    const score = (one: NamedArm) => scaled(evidence.point(evidence.scorePath(one, evidence.level, metric))?.value);
    return gainOf(score(arm) - score(dummy), metric);
  }
  const score = (cell: Scored[]) => mean(cell.map(({ outcome }) => scaled(outcome.scores[metric.name]?.value)));
  return gainOf(mean(sideBySide(view, arm, dummy).map(([own, floor]) => score(own) - score(floor))), metric);
}

/** Whether the sealed trials leave it open that the arm beats the dummy, as they do for guesses that were lucky. */
function mayBeLuck(view: View, arm: NamedArm, dummy: NamedArm): boolean {
  if (!view.evidence) return false;
  const metric = metricOfSkill(view.contract.metrics);
  const scores = (cell: Scored[]) => cell.flatMap(({ outcome }) => outcome.scores[metric.name] ?? []);
  const differences = sideBySide(view, arm, dummy).map(([own, floor]) =>
    differenceOf(pair(scores(own), scores(floor), own[0]?.outcome.items ?? 0, metric.scale), metric.counting),
  );
  return gainInterval(intervalOf(pool(differences)), metric).low <= 0;
}

/** The paper names a held learner only for other forms of question, but the arms may share one all the same. */
function differInOnePart({ contract, protocol }: View): boolean {
  const question = { ...contract.question, form: "effect" as const };
  return nameArms({ ...contract, question }, protocol.wording.untreated).held !== undefined;
}

/** Whether a win over this arm would be the paper's claim, and mean nothing if the arm does not work. */
function couldBeStrawMan(view: View, arm: NamedArm): boolean {
  if (arm.role !== "baseline" || !["beat", "match"].includes(view.contract.question.form)) return false;
  if (isWritten(arm)) return true;
  const verdict = view.evidence?.results.verdict;
  return !view.chosenByPerson && (verdict === "supported" || verdict === "mixed") && !differInOnePart(view);
}

export const noBetterThanDummy: Check = (view) => {
  const { contract, protocol, evidence } = view;
  const metric = metricOfSkill(contract.metrics);
  const dummy = dummyOf(view);
  if (!dummy) return [];
  const best = Math.max(...view.arms.map((arm) => leadOver(view, arm, dummy) || 0));
  // Where the question sets an arm against the dummy, the answer already says how that went.
  const judged = view.asked.filter((arm) => !isDummy(view, arm) && (dummy.shownAs || arm.role === "baseline"));
  return judged.flatMap((arm) => {
    const lead = leadOver(view, arm, dummy);
    const matters = couldBeStrawMan(view, arm) && (best > metric.effect || !isWritten(arm));
    const hardly = matters && lead < SLIVER * best && (lead < metric.effect || mayBeLuck(view, arm, dummy));
    if (!(lead <= 0 || hardly)) return [];
    const [own, floor] = [arm, dummy].map((one) => evidence?.score(one, evidence.level, metric));
    const scores = evidence ? phrase`(${own} against ${floor})` : "on development data";
    const sentence = say`${arm.full} did ${lead <= 0 ? "no" : "hardly"} better in ${metric.label} than the dummy, which ${protocol.wording.dummy}${!evidence && ","} ${scores}.`;
    return [
      raise(
        `no-better-than-dummy:${arm.name}`,
        matters && !isWritten(arm) ? "planning" : "experiment",
        matters ? "serious" : arm.role === "baseline" ? "foremost" : "minor",
        sentence,
        pointTo(arm, cellsOf(view, arm).flat()),
      ),
    ];
  });
};
