import { Question } from "../../evidence/question.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { warmSearch } from "../../library/search/search.ts";
import { abilitiesOf, FILES, offer, readJson, writeJson } from "../artifacts.ts";
import { keepAnswer } from "../checks/register.ts";
import { chooseDatasets } from "../datasets.ts";
import type { StageOutcome, Study } from "../study.ts";
import { printSurvey } from "../survey/report.ts";
import { Survey, surveyLiterature } from "../survey/survey.ts";
import { warmSummariser } from "../survey/warm.ts";
import type { Brief } from "./brief.ts";
import { armsWith } from "./direction.ts";
import { proposeDirections } from "./directions.ts";
import { draftUntilAccepted } from "./draft.ts";
import { challengeDirections } from "./peer.ts";
import { printComparison, printProposal } from "./proposal-page.ts";
import { isFallBack, remainingDirections } from "./runner-up.ts";
import { type Shortlist, screen } from "./screening.ts";

/** By whether the model can judge. */
const REDRAFTED = {
  true: "The directions and the proposal were written again, with the comment.",
  false:
    "The prose was written again, with the comment. This model cannot redesign a study: edit the Design block for that.",
};

export async function ideate(study: Study): Promise<StageOutcome> {
  const question = readJson(study, FILES.question, Question);
  const protocol = findProtocol(study.settings, question.protocol);
  if (study.record.request.kind === "compare") {
    offer(study, FILES.proposal, printComparison(question, armsWith(protocol, question)));
    return { next: "done" };
  }

  const unread = study.read(FILES.survey) === undefined;
  if (unread) warmSummariser(study);
  await using _search = unread ? warmSearch(study) : undefined;
  const data = await study.step(chooseDatasets, { protocol: question.protocol, condition: question.condition });
  const rounds = study.sentBack("ideation");
  const comments = rounds.filter((round) => !isFallBack(round)).flat();
  const survey = rounds.length > 0 ? readJson(study, FILES.survey, Survey) : await read(study, question);
  const brief = {
    question,
    data,
    survey,
    comments: comments.length > 0 ? comments.map(({ message }) => message) : undefined,
  };
  const shortlist = isFallBack(rounds.at(-1)) ? remainingDirections(study) : await explore(study, brief);

  let feedback = "";
  for (const chosen of shortlist.directions.filter(({ pruned }) => !pruned)) {
    const drafting = await study.step(draftUntilAccepted, { ...brief, direction: chosen });
    const rejected = drafting.ending === "rejected";
    feedback = drafting.rounds.at(-1)?.evaluation?.feedback ?? "";
    if (rejected) chosen.pruned = `The evaluator rejected it: ${feedback}`;
    writeJson(study, FILES.directions, shortlist);
    writeJson(study, FILES.draft, drafting);
    if (rejected) continue;
    offer(study, FILES.proposal, printProposal(study, protocol, brief, { ...shortlist, chosen, drafting }));
    if (comments.length > 0)
      keepAnswer(study, comments, { changed: true, text: REDRAFTED[`${abilitiesOf(study).judge}`] });
    return { next: "done" };
  }
  return {
    next: "abandon",
    reason: `The evaluator rejected every direction. Of the last it said: ${feedback}`,
    remedy: "Start again with a topic that names the methods to compare.",
  };
}

async function read(study: Study, question: Question): Promise<Survey> {
  const survey = await study.step(surveyLiterature, { question });
  writeJson(study, FILES.survey, survey);
  study.write(FILES.surveyPage, printSurvey(question, survey));
  return survey;
}

async function explore(study: Study, brief: Brief): Promise<Shortlist> {
  const proposed = await study.step(proposeDirections, brief);
  const directions = await study.step(challengeDirections, { ...brief, directions: proposed });
  return study.step(screen, { question: brief.question, data: brief.data, directions });
}
