import {
  AGREEABLE,
  framing,
  objection,
  promptOf,
  REVIEW_FORM,
  reviewForm,
  type Script,
  scripted,
} from "../pipeline/scripted.ts";
import { type FakeRequest, serveFakeApi } from "../support/fake-api.ts";

export const TOPIC = "Does naive Bayes beat nearest neighbours?";
export const KEPT = "The scale of a column might matter to a method that would rely on distances.";
export const STRUCK = "The class means might be all that such simple data would need.";

/** Long enough for a kill to find a call under way. */
const REPLY_MS = 25;

const READING = {
  varied: [{ type: "part", name: "naive-bayes" }],
  against: [{ type: "part", name: "knn" }],
  form: "beat",
};

const keysIn = (prompt: string) => [...prompt.matchAll(/^\[([\w-]+)\] /gm)].map(([, key]) => key);

/** The reviewer objects to one sentence, so the study is sent back once. */
const SCRIPT: Script = {
  ...AGREEABLE,
  directions: () => ({ directions: [{ idea: "Compare them as they are.", controls: [], buildsOn: [] }] }),
  "relevant,sameQuestion": (prompt) => ({ relevant: keysIn(prompt).slice(0, 2), sameQuestion: [] }),
  "approach,controls": () => ({ approach: "We compare them.", controls: [] }),
  ran: () => ({ ran: [] }),
  "known,open": () => ({ known: [], open: [] }),
  "strike,discussion,reply": () => ({ strike: [], discussion: [], reply: "It was too bold." }),
  [REVIEW_FORM]: (prompt) =>
    reviewForm(prompt.includes(STRUCK) ? [objection({ quote: STRUCK, concern: "Nothing shows this." })] : []),
};

function reply(request: FakeRequest): string {
  const prose = promptOf(request).includes("What was measured")
    ? `${STRUCK} ${KEPT}`
    : `${request.begin ?? "They"} may do.`;
  return framing(request, READING) ?? scripted(request, SCRIPT) ?? prose;
}

/** A judge whose reply follows from the request alone. `mostAtOnce` is the most requests that were ever open together. */
export function serveModel() {
  const load = { open: 0, mostAtOnce: 0 };
  const api = serveFakeApi(async (request) => {
    load.mostAtOnce = Math.max(load.mostAtOnce, ++load.open);
    await Bun.sleep(REPLY_MS);
    load.open--;
    return reply(request);
  });
  return { ...api, load };
}
