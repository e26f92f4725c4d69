import { z } from "zod";
import { addItems } from "../../library/add.ts";
import { fetchItems } from "../../library/online/fetch.ts";
import { Failure } from "../../platform/errors.ts";
import { Unreachable } from "../../platform/network.ts";
import { SOURCES } from "../../platform/sources.ts";
import type { Study } from "../study.ts";
import type { Facet } from "./facets.ts";

const PER_SOURCE = 25;

/** The sources that answered, and why the others did not. */
export const Online = z.object({ answered: z.array(z.enum(SOURCES)), problems: z.array(z.string()) });
export type Online = z.infer<typeof Online>;

/**
 * Adds what the allowed sources have to the library. Only the facets' names leave the machine.
 * If none answers, and one might later, the study stops.
 */
export async function searchOnline(study: Study, facets: Facet[]): Promise<Online> {
  const online: Online = { answered: [], problems: [] };
  const { literature, offline } = study.settings;
  const query = facets.flatMap(({ names, label }) => (names.includes(label) ? [label] : [])).join(" ");
  const skipped: string[] = [];
  let passing = false;
  const failed = (failure: Failure) => {
    passing ||= failure instanceof Unreachable;
  };
  for (const source of offline || !query ? [] : literature) {
    const items = await Array.fromAsync(
      fetchItems(study, query, { sources: [source], limit: PER_SOURCE, failed }),
    ).catch((error: unknown) => {
      study.signal.throwIfAborted();
      if (error instanceof Failure) return [{ place: source, problem: error.message }];
      throw error;
    });
    const works = items.filter((item) => "work" in item);
    const problems = items.flatMap((item) => ("problem" in item ? [`${item.place}: ${item.problem}`] : []));
    await addItems(study, works);
    if (works.length > 0 || problems.length === 0) online.answered.push(source);
    else skipped.push(problems[0] as string);
    online.problems.push(...problems);
  }
  if (passing && online.answered.length === 0) {
    throw new Failure(
      `No online source answered. ${skipped.join(" ")}`,
      "Run `research resume` later, or `research resume --literature none` to go on with the local library alone.",
    );
  }
  for (const problem of skipped) study.report({ label: `Going on without ${problem}` });
  return online;
}
