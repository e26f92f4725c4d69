import type { Form, QuestionArm } from "../evidence/question.ts";
import { inWords, listed, withArticle } from "../evidence/words.ts";
import type { Protocol } from "../lab/protocol.ts";
import type { Setting } from "./reading.ts";

/** Labels, as they read inside a sentence. */
interface Terms {
  protocol: string;
  metric: string;
  /** What the topic asks about, when the metric only stands for it. */
  quality: string | undefined;
  condition: string | undefined;
  /** What to call the things that are tried on one learner. */
  steps: "steps" | "choices";
  /** What is tried takes the place of a part of the baseline, and so is not added to it. */
  replaces: boolean;
}

export function sentenceOf(form: Form, arms: QuestionArm[], terms: Terms): string {
  const { protocol, metric, quality, condition } = terms;
  const labels = (role: QuestionArm["role"]) => arms.filter((arm) => arm.role === role).map(({ label }) => label);
  const proposed = listed(labels("proposed").map(withArticle));
  const baselines = listed(labels("baseline").map(withArticle));
  const each = labels("proposed").length > 1 ? "each of " : "";
  const outcome = quality ?? metric;
  const tasks = `on ${protocol} tasks${quality ? `, measured by ${/ score$/.test(metric) ? "the " : ""}${metric}` : ""}`;
  const setting = condition ? `under ${condition} ${tasks}` : tasks;
  switch (form) {
    case "beat":
    case "match":
      return `Can ${proposed} ${form} ${baselines} in ${outcome} ${setting}?`;
    case "ranking":
      return rankingOf(labels("proposed"), `the best ${outcome} ${setting}`, terms.steps);
    case "tolerance":
      return `Under ${condition}, at what level does the ${outcome} of ${each}${proposed} get worse ${tasks}?`;
    case "crossing":
      return `Under ${condition}, at what level does the ${outcome} of ${proposed} overtake that of ${baselines} ${tasks}?`;
    case "effect": {
      const added = addedSteps(listed(labels("baseline")), labels("proposed"));
      if (added)
        return `How does ${terms.replaces ? "using" : "adding"} ${listed(added.steps, "or")} affect the ${outcome} of ${added.learner} ${setting}?`;
      return `How does the ${outcome} of ${each}${proposed} compare with that of ${baselines} ${setting}?`;
    }
  }
}

/** The list comes last, so that a long one does not part the verb from its subject. */
function rankingOf(labels: string[], prize: string, steps: string): string {
  const which = `Which of ${inWords(labels.length)}`;
  const added = addedSteps(labels[0]?.replace(/ with .*/, "") ?? "", labels);
  if (added) return `${which} ${steps} gives ${added.learner} ${prize}: ${listed(added.steps, "or")}?`;
  return `${which} methods has ${prize}: ${listed(labels.map(withArticle), "or")}?`;
}

/** When every proposed arm reads "<the baseline's learner> with <a step>", the sentence need name the learner only once. */
function addedSteps(baseline: string, proposed: string[]): { learner: string; steps: string[] } | undefined {
  const learner = baseline.replace(/ without .*/, "");
  const start = `${learner} ${learner.includes(" with ") ? "and" : "with"} `;
  if (!proposed.every((label) => label.startsWith(start))) return undefined;
  return { learner: withArticle(learner), steps: proposed.map((label) => label.slice(start.length)) };
}

const FORMS: [Form, RegExp][] = [
  ["tolerance", /^Under .+, at what level does the .+ get worse on /],
  ["crossing", /^Under .+, at what level does the .+ overtake that of /],
  ["ranking", /^Which of \S+ (steps gives|choices gives|methods has) /],
  ["effect", /^How does ((adding|using) .+ affect the|the .+ compare with that of) /],
  ["beat", /^Can .+ beat .+ in /],
  ["match", /^Can .+ match .+ in /],
];

/** The way back from `sentenceOf`, for all but the arms. Undefined for a sentence that it did not write. */
export function readSentence(sentence: string, protocols: Protocol[]): Setting | undefined {
  const protocol = protocols.find(({ label }) => sentence.includes(` on ${label} tasks`));
  const form = FORMS.find(([, pattern]) => pattern.test(sentence))?.[0];
  if (!protocol || !form) return undefined;
  const named = <T extends { label: string }>(among: T[], leads: string[]) =>
    leads.flatMap((lead) =>
      among
        .filter(({ label }) => sentence.includes(`${lead} ${label}`))
        .toSorted((a, b) => b.label.length - a.label.length),
    )[0];
  const metric = named(protocol.metrics, ["measured by the", "measured by", " the best", " the", " in"]);
  const condition = named(protocol.conditions, [" under", "Under"]);
  if (!metric || (!condition && /\bunder /i.test(sentence))) return undefined;
  return { protocol, form, metric: metric.name, condition: condition?.name ?? null };
}
