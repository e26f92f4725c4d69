import type { Review } from "../../evidence/review.ts";
import { listed } from "../../evidence/words.ts";
import type { Sentence } from "../../paper/document.ts";
import type { OtherRole } from "../../platform/roles.ts";
import { modelFor, type RecordedModel, type StudyRecord } from "../../store/study-record.ts";
import { FILES } from "../artifacts.ts";
import { code, say } from "./sentence.ts";

type Cast = Pick<StudyRecord, "model" | "earlierModels" | "answered" | "stoodIn">;

const authorsOf = ({ model, earlierModels = [] }: Cast): string[] => [...earlierModels, ...(model ? [model.name] : [])];

/** The authors, but for one whose fallback answered every call. */
export function writersOf(record: Cast): string[] {
  const silent = record.stoodIn?.filter(({ throughout }) => throughout).map(({ insteadOf }) => insteadOf) ?? [];
  const writers = authorsOf(record).filter((name) => !silent.includes(name));
  return writers.length > 0 ? writers : authorsOf(record);
}

export function trustIn({ stoodIn }: Cast, { name, abilities, overridden, untested }: RecordedModel): Sentence {
  if (untested)
    return say`The model ${name} could not be tested, so none was trusted to code or to judge in its place.`;
  const found = listed((["code", "judge"] as const).map((one) => `${abilities[one] ? "able" : "unable"} to ${one}`));
  if (overridden) return say`A setting, not a test, declared the ${stoodIn ? "models" : "model"} ${found}.`;
  return say`Tests with known answers found the model${stoodIn && ` ${name}`} ${found}.`;
}

/** A summary may come from the home's store, where it is kept under its model's name, so that no call is recorded. */
function playersOf(record: Cast, role: OtherRole): string[] {
  const stored = role === "summariser" ? modelFor(record, role)?.name : undefined;
  return record.answered?.[role] ?? (stored ? [stored] : []);
}

/** True when the accounts of related work are the author's own. */
export function authorSummarised(record: Cast): boolean {
  return playersOf(record, "summariser").every((name) => authorsOf(record).includes(name));
}

/** The model whose review stands: the last that was asked for one. */
export function reviewerOf(record: Cast): string | undefined {
  return record.answered?.reviewer?.at(-1) ?? modelFor(record, "reviewer")?.name;
}

/** What other models did beside the author. `accounts` names the accounts of related work that a model wrote, if any. */
export function otherModels(record: Cast, accounts?: string): Sentence[] {
  const deeds = {
    summariser: accounts ? `wrote ${accounts}` : record.answered?.summariser && "read the related work",
    peer: "argued against the directions that were proposed",
    evaluator: "judged the proposal",
  };
  return (["summariser", "peer", "evaluator"] as const).flatMap((role) => {
    const players = playersOf(record, role);
    const deed = deeds[role];
    if (!deed || players.every((name) => authorsOf(record).includes(name))) return [];
    return [say`As the ${role}, ${listed(players.map((name) => described(record, role, name)))} ${deed}.`];
  });
}

/** Whether a model reviewed the paper, and whether it was the author. It says nothing of people. */
export function modelReviewer(record: Cast, reviewed: boolean): Sentence[] {
  const own = record.model?.roles?.reviewer;
  const name = reviewerOf(record) ?? "";
  if (!reviewed) {
    const why = own?.abilities.judge
      ? "gave no usable review"
      : own?.untested
        ? "could not be tested"
        : `was ${own?.overridden ? "declared" : "found"} unable to judge`;
    return own ? [say`The model that was named as reviewer, ${own.name}, ${why}.`] : [];
  }
  const scores = say`Its scores are a model's, and do not raise the paper's standing.`;
  if (authorsOf(record).includes(name))
    return [say`The same model reviewed the paper, so reviewer and author were not independent.`, scores];
  return [
    say`The paper was reviewed by another model than its author, ${described(record, "reviewer", name)}.`,
    scores,
  ];
}

/** Where the latest review by a model left something unread. */
export function unreadByModel(reviews: Review[] = []): Sentence[] {
  const { unread = [] } = reviews.findLast(({ by }) => by.kind === "model") ?? {};
  if (unread.length === 0) return [];
  return [say`The model reviewer left some of the material unread; ${code(FILES.reviews)} lists it.`];
}

function described({ model }: Cast, role: OtherRole, name: string): string {
  const own = model?.roles?.[role];
  if (own?.name !== name || own.untested) return name;
  const ability = `${own.overridden ? "declared" : "found"} ${own.abilities.judge ? "able" : "unable"} to judge`;
  return `${name} (${own.backend === "api" ? "reached through an API, and " : ""}${ability} by ${own.overridden ? "a setting" : "tests"})`;
}
