import { join } from "node:path";
import { AGREEABLE, framing, scripted } from "../pipeline/scripted.ts";
import { answerBattery } from "../support/battery-answers.ts";
import type { FakeRequest } from "../support/fake-api.ts";

/** One folder for each release, with `home.tar.zst`, `study.zip` and `printed.json`. None may ever be changed. */
export const RELEASES = join(import.meta.dir, "../fixtures/releases");

/** These take the place of the tokens that were drawn. */
export const STAND_INS = { operator: "the-operator-of-a-home-that-is-a-fixture", person: "a-person-in-a-fixture" };

export const PERSON = "Reviewer 1";
export const WORK = {
  id: "sample2020seedlings",
  title: "Feature Scaling for Nearest Neighbours on Tables of Seedlings",
  authors: ["Ada Sample"],
  year: 2020,
  abstract: "We compare feature scaling for nearest neighbours on tables of seedlings.",
};

/** What the commands of that release printed under --json, by their words. */
export interface Printed {
  finished: string;
  waiting: string;
  commands: Record<string, unknown>;
}

export function model(request: FakeRequest): string {
  return (
    answerBattery(request, { code: false, judge: true }) ??
    framing(request, { varied: [{ type: "family", name: "scaling" }], form: "effect" }) ??
    scripted(request, AGREEABLE) ??
    `${request.begin ?? "Such methods"} are often used on small tables.`
  );
}
