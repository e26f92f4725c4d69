import type { Finding } from "../../evidence/finding.ts";
import type { Review } from "../../evidence/review.ts";
import { type Course, readCourse } from "../../store/course.ts";
import { type Readable, readFindings } from "../review/records.ts";
import { isValidators, reviewerOf } from "./said.ts";

/** In the order in which they are listed. */
export const STATES = ["open", "disclosed", "dismissed", "fixed"] as const;

/** A study that has not been through review yet has only the findings for which it was sent back. */
export function findingsSoFar(files: Readable, course = (): Course => readCourse(files.path)): Finding[] {
  const stored = readFindings(files);
  if (files.record.state === "finished") return stored;
  const sentBack = Object.values(course().sentBack).flat(2);
  const unsettled = sentBack.filter(({ id }) => !stored.some((finding) => finding.id === id));
  return [...stored, ...new Map(unsettled.map((finding) => [finding.id, finding])).values()];
}

export function raiserOf(finding: Finding, reviews: Review[]): string {
  const name = reviewerOf(finding, reviews);
  if (finding.raisedBy === "model") return name ? `the model ${name}` : "a model";
  if (finding.raisedBy === "person") return name ? `${name}, a person` : "a person";
  return isValidators(finding) ? "a validator" : "a check";
}
