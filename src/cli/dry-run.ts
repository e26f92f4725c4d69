import { missingDownloads } from "../engine/preflight.ts";
import { hypothesisOf, type QuestionArm } from "../evidence/question.ts";
import { chooseModel, type ModelChoice } from "../inference/choose.ts";
import type { Ask } from "../inference/model.ts";
import { openModel } from "../inference/open.ts";
import { builtInNames } from "../lab/datasets.ts";
import { findProtocol } from "../lab/protocols.ts";
import type { Repository } from "../lab/repository.ts";
import { formatBytes } from "../platform/units.ts";
import { knownAbilities, measureAbilities } from "../scope/abilities.ts";
import { testableTopics } from "../scope/frame.ts";
import { type Mind, NO_MIND, planAgenda, type Wish } from "../stages/agenda/agenda.ts";
import type { Entry } from "../stages/agenda/desk.ts";
import { conditionOf } from "../stages/datasets.ts";
import { mayWriteProtocol, problemsFor, unreadData } from "../stages/protocol/measurable.ts";
import { type Cli, oneLine } from "./output.ts";
import { reportShortfall } from "./wish.ts";

interface Shown {
  value: object;
  text: string;
}

/** With `problems` if the topic was refused, and a protocol would be written for it. */
type Plan = Awaited<ReturnType<typeof planAgenda>> & { problems?: string };

const BLANK = { protocol: null, question: null, hypothesis: null, metric: null, arms: [], conditions: [] };

/** A dry run neither downloads a local model nor waits for its check. A server's model is checked, and asked. */
async function plan(cli: Cli, choice: ModelChoice, wish: Wish): Promise<Plan> {
  const unread = wish.protocol === undefined ? unreadData(cli.settings, wish.datasets) : undefined;
  const agendaOf = async (mind: Mind): Promise<Plan> =>
    unread
      ? { testable: false, reason: `${unread.reason} ${unread.remedy}`, suggestions: [] }
      : planAgenda(cli, wish, mind);
  const known = cli.settings.abilities ?? knownAbilities(cli.settings, choice.identity);
  if (known && !known.judge) return agendaOf({ abilities: known, ask: null });
  if (choice.backend !== "api" && (!known || choice.downloadBytes > 0)) {
    cli.report({ label: `${choice.name} is not checked yet, so names and embeddings read the topic.` });
    return agendaOf(NO_MIND);
  }
  const model = await openModel(cli);
  try {
    const abilities = known ?? (await measureAbilities(cli, model, {}));
    const ask: Ask = (_purpose, question) => model.ask(question, cli.signal);
    const agenda = await agendaOf({ abilities, ask });
    const { source, count, protocol, datasets } = wish;
    const single = source.kind === "topic" && count === 1 && protocol === undefined;
    if (agenda.testable || !single || !mayWriteProtocol(abilities, datasets)) return agenda;
    const refusal = unread ? undefined : agenda.reason;
    return { ...agenda, problems: await problemsFor(ask, { topic: source.topic, datasets, refusal }) };
  } finally {
    await model.close();
  }
}

function describeArm({ role, label, candidates, code }: QuestionArm): string {
  return `${role}: ${label}, as ${code ? "free code" : candidates.join(" or ")}`;
}

async function describe(
  cli: Cli,
  choice: ModelChoice,
  entry: Entry,
  { source, count, datasets }: Wish,
): Promise<Shown> {
  const { topic, question, why, proposal, followUp } = entry;
  const protocol = findProtocol(cli.settings, question.protocol);
  const condition = conditionOf(protocol, question);
  const asked = condition?.levels.find(({ name }) => name === question.level);
  const downloads = await missingDownloads(cli, { kind: "topic", protocol: protocol.name, datasets }, choice);
  const understood = {
    testable: true,
    protocol: protocol.name,
    question: question.sentence,
    hypothesis: hypothesisOf(question.form),
    metric: question.metric,
    arms: question.arms.map(describeArm),
    conditions: condition ? [condition.name] : [],
    level: asked?.name,
    datasets:
      datasets.length > 0
        ? datasets.map(({ name }) => name)
        : builtInNames(protocol).slice(0, protocol.budget.datasets),
    model: choice.name,
    downloads,
    topic,
    origin: question.origin,
    followUp,
    proposal: proposal && { file: proposal.file, motivation: proposal.motivation, rationale: proposal.rationale },
  };
  const typed = source.kind === "topic";
  const levels = condition?.levels.map(({ short }) => short).join(", ");
  const fields = {
    Question: [understood.question],
    From: typed && count === 1 ? [] : [why],
    Topic: typed || topic === question.sentence ? [] : [topic],
    Motivation: proposal?.motivation ?? [],
    Approach: proposal?.rationale ?? [],
    Protocol: [understood.protocol],
    Hypothesis: [understood.hypothesis],
    Metric: [understood.metric],
    Arms: [...understood.arms, "beside them, the standard baseline and a dummy"],
    Condition: [condition ? `${condition.name} (${levels})` : "none"],
    Level: asked ? [`${asked.label}, for the main comparison`] : [],
    Data: [understood.datasets.join(", ")],
    Model: [understood.model],
    Downloads: downloads.length > 0 ? downloads.map(({ what, bytes }) => `${what} (${formatBytes(bytes)})`) : ["none"],
  };
  return { value: understood, text: labelled(fields) };
}

function labelled(fields: Record<string, string[]>): string {
  const lines = Object.entries(fields).flatMap(([name, values]) =>
    values.map((value, index) => (index === 0 ? name : "").padEnd(12) + value),
  );
  return lines.join("\n");
}

function toBeWritten(problems: string, choice: ModelChoice): Shown {
  const text = labelled({
    Protocol: ["None fits, so the model would write one. It must pass `research protocols check`."],
    Problems: [oneLine(problems)],
    Arms: ["free code, beside a standard baseline and a dummy"],
    Model: [choice.name],
  });
  return { value: { testable: true, ...BLANK, writesProtocol: true, problems, model: choice.name }, text };
}

/** For a repository, or a frozen protocol by its name. The model chooses the arms only inside the study. */
export function dryRunWithCode(cli: Cli, topic: string, choice: ModelChoice, subject: Repository | string): number {
  const known = typeof subject === "string" ? findProtocol(cli.settings, subject) : undefined;
  const own = typeof subject === "string" ? undefined : subject;
  const metric = known?.metric ?? own?.manifest.metrics[0].name;
  const arms = ["proposed: free code, as the model reads the topic", `baseline: ${known?.baseline ?? "unchanged"}`];
  const repository = own && {
    path: own.root,
    command: own.manifest.command,
    editable: own.editable,
    sealed: own.sealed,
  };
  const text = labelled({
    Topic: [topic],
    Protocol: [known?.name ?? `${own?.root}, a copy of ${own?.files.size} files`],
    Command: own ? [own.manifest.command.join(" ")] : [],
    Editable: own?.editable ?? [],
    Sealed: own?.sealed ?? [],
    Metric: [`${metric}`],
    Arms: arms,
    Model: [choice.name],
  });
  const protocol = known?.name ?? null;
  cli.print({ testable: true, ...BLANK, topic, protocol, metric, arms, repository, model: choice.name }, text);
  return 0;
}

function refusal(reason: string, suggestions: string[]): Shown {
  const text = suggestions.length > 0 ? `${reason}\n${testableTopics({ suggestions })}` : reason;
  return { value: { testable: false, ...BLANK, reason, suggestions }, text };
}

/** Exits 0 for a refused topic too: the question asked was how it is understood, and that is the answer. */
export async function dryRun(cli: Cli, wish: Wish): Promise<number> {
  const choice = await chooseModel(cli);
  const agenda = await plan(cli, choice, wish);
  const shown = agenda.testable
    ? await Promise.all(agenda.entries.map((entry) => describe(cli, choice, entry, wish)))
    : [agenda.problems ? toBeWritten(agenda.problems, choice) : refusal(agenda.reason, agenda.suggestions)];
  if (agenda.testable) {
    reportShortfall(cli, agenda, wish.count);
    if (shown.length === 0) shown.push(refusal(`${agenda.limit.cause} ${agenda.limit.remedy}`, []));
  }
  const values = shown.map(({ value }) => value);
  cli.print(wish.count > 1 ? values : values[0], shown.map(({ text }) => text).join("\n\n"));
  return 0;
}
