import { expect, test } from "bun:test";
import { analyse } from "../../src/evidence/analyse.ts";
import type { Event } from "../../src/evidence/ledger.ts";
import { resultsOf } from "../../src/stages/ledger.ts";
import { contractOf, eventsOf, freezeOf, gridOf, score } from "../evidence/study.ts";

test("results are computed again after a trial or under another contract, and not after a paper's sources", () => {
  const [beat, match] = (["beat", "match"] as const).map((form) =>
    contractOf(form, { a: "proposed", b: "baseline" }, {}),
  );
  const trials = gridOf(beat, () => ({ accuracy: score(0.8, 0.001), rmse: score(1) }));
  const whole = eventsOf(freezeOf(beat, trials), trials);
  const events = whole.slice(0, -1);
  const study = { ledger: { events: () => events, append: (event: Event) => void events.push(event) } };

  const early = resultsOf(study, beat);
  events.push(...whole.slice(-1));
  const results = resultsOf(study, beat);
  expect(results).toEqual(analyse(beat, whole));
  expect(results).not.toEqual(early);

  study.ledger.append({ type: "sources", references: {} });
  expect(resultsOf(study, structuredClone(beat))).toBe(results);
  expect(resultsOf(study, match)).toEqual(analyse(match, whole));
  expect(resultsOf(study, match)).not.toEqual(results);
});
