import { z } from "zod";
import { Question, type QuestionArm } from "../evidence/question.ts";
import { labelOf, parseRecipe, printRecipe } from "../evidence/recipe.ts";
import { listed, withArticle } from "../evidence/words.ts";
import type { Protocol } from "../lab/protocol.ts";
import { install } from "../lab/protocol-frozen.ts";
import { findProtocol } from "../lab/protocols.ts";
import { frameTopic, testableTopics } from "../scope/frame.ts";
import type { GivenMethod, StudyRequest, TopicRequest } from "../store/study-record.ts";
import { openDesk } from "./agenda/agenda.ts";
import { askedBefore } from "./agenda/choose.ts";
import { withPlainLabels } from "./agenda/labels.ts";
import { chooseVariations } from "./agenda/topic.ts";
import { abilitiesOf, FILES, writeJson } from "./artifacts.ts";
import { frameWithCode } from "./protocol/arms.ts";
import { isFrozen, keepProtocol } from "./protocol/keep.ts";
import { mayWriteProtocol, problemsFor, unreadData } from "./protocol/measurable.ts";
import { writeProtocol } from "./protocol/write.ts";
import type { StageOutcome, Step, Study } from "./study.ts";
import { warmSummariser } from "./survey/warm.ts";
import { Unworkable } from "./unworkable.ts";

const Framing = z.discriminatedUnion("testable", [
  z.object({ testable: z.literal(true), question: Question }),
  z.object({ testable: z.literal(false), reason: z.string(), suggestions: z.array(z.string()) }),
]);
type Framing = z.infer<typeof Framing>;
type CompareRequest = Extract<StudyRequest, { kind: "compare" }>;
type Scope = Pick<TopicRequest, "protocol" | "datasets">;

const frame: Step<Scope & { topic: string }, Framing> = {
  name: "frame",
  title: "Reading the topic",
  output: Framing,
  async run(study, { topic, protocol, datasets }) {
    const mind = { abilities: abilitiesOf(study), ask: study.ask };
    // A model that can judge is needed here and now.
    if (!mind.abilities.judge) warmSummariser(study);
    const framing = await frameTopic(study, { topic, protocol, task: datasets[0]?.task, ...mind });
    return framing.testable ? { testable: true, question: framing.question } : framing;
  },
};

/** Since the question was chosen, a study ahead in the queue may have been framed as it, or picked its method. */
const keepFresh: Step<Scope & { question: Question }, Question> = {
  name: "fresh",
  title: "Checking that the question is new here",
  output: Question,
  async run(study, { question, ...scope }) {
    const { id, created } = study.record;
    await using desk = openDesk(study, scope, { abilities: abilitiesOf(study), ask: study.ask }, id);
    const twin = askedBefore({ ...desk, earlier: desk.earlier.filter((other) => other.created < created) }, question);
    if (!twin) return question;
    study.report({ label: `${twin.id} has taken this question in the meantime, so the topic is varied.` });
    const framing = await desk.framer.frame(question.topic);
    const kind = question.origin?.kind === "seed" || question.origin?.kind === "neighbour" ? "neighbour" : "variation";
    const [other] = framing.testable ? await chooseVariations(desk, framing, kind, 1) : [];
    if (other) return other.question;
    throw new Unworkable(
      `${twin.id} has taken this question, and the topic leaves no other open.`,
      `See its answer with \`research show ${twin.id}\`.`,
    );
  },
};

export async function askQuestion(study: Study): Promise<StageOutcome> {
  const { request } = study.record;
  if (request.kind === "compare") {
    const question = comparisonQuestion(study.record.topic, request, findProtocol(study.settings, request.protocol));
    return settle(study, question);
  }
  const { topic, protocol, datasets, question, fresh } = request;
  if (question) {
    const kept = fresh ? await study.step(keepFresh, { question, protocol, datasets }) : question;
    return settle(study, withPlainLabels(kept));
  }
  if (protocol && isFrozen(findProtocol(study.settings, protocol))) return askWithCode(study, topic, protocol);
  const unread = protocol === undefined && unreadData(study.settings, datasets);
  if (unread) return (await withNewProtocol(study, request)) ?? { next: "abandon", refused: true, ...unread };
  const framing = await study.step(frame, { topic, protocol, datasets });
  if (framing.testable) return settle(study, withPlainLabels(framing.question));
  const { reason } = framing;
  const refused: StageOutcome = { next: "abandon", refused: true, reason, remedy: testableTopics(framing) };
  return (await withNewProtocol(study, request, reason)) ?? refused;
}

/** Undefined if none can be written. The journal keeps its files, so one that was deleted from the home comes back. */
async function withNewProtocol(
  study: Study,
  { topic, protocol, datasets }: TopicRequest,
  refusal?: string,
): Promise<StageOutcome | undefined> {
  if (protocol !== undefined || !mayWriteProtocol(abilitiesOf(study), datasets)) return undefined;
  const problems = await problemsFor(study.ask, { topic, datasets, refusal });
  if (!problems) return undefined;
  const { name, files } = await study.step(writeProtocol, { topic, problems, datasets });
  install(study.settings.home, name, files);
  return askWithCode(study, topic, name);
}

async function askWithCode(study: Study, topic: string, protocol: string): Promise<StageOutcome> {
  const framed = await study.step(frameWithCode, { topic, protocol });
  if ("question" in framed) return settle(study, withPlainLabels(framed.question));
  const remedy = "Ask about a method that can be written as code here, and about one of the protocol's metrics.";
  return { next: "abandon", refused: true, reason: framed.refusal, remedy };
}

function settle(study: Study, question: Question): StageOutcome {
  keepProtocol(study, findProtocol(study.settings, question.protocol));
  writeJson(study, FILES.question, question);
  study.report({ label: `Question: ${question.sentence}` });
  return { next: "done" };
}

/** The arms are the method, then the baselines, in the order in which they were given. */
function comparisonQuestion(topic: string, request: CompareRequest, protocol: Protocol): Question {
  const armOf = (given: GivenMethod, role: QuestionArm["role"]): QuestionArm => {
    if ("file" in given) return { role, label: given.file.split("/").at(-1) ?? given.file, candidates: [] };
    const recipe = parseRecipe(given.recipe, protocol.parts);
    return { role, label: labelOf(recipe, protocol.parts), candidates: [printRecipe(recipe)] };
  };
  const method = armOf(request.method, "proposed");
  const baselines = request.baselines.map((given) => armOf(given, "baseline"));
  const condition = protocol.conditions.find(({ name }) => name === request.condition);
  const metric = request.metric ?? condition?.metric ?? protocol.metric;
  const measure = protocol.metrics.find(({ name }) => name === metric)?.label ?? metric;
  const against = listed(baselines.map(({ label }) => withArticle(label)));
  const setting = condition ? ` with ${condition.label}` : "";
  return {
    topic,
    sentence: `Is ${measure} better with ${withArticle(method.label)} than with ${against}, in ${protocol.label}${setting}?`,
    protocol: protocol.name,
    form: "beat",
    arms: [method, ...baselines],
    condition: condition?.name ?? null,
    metric,
    framedBy: "person",
  };
}
