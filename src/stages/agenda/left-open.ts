import type { Context } from "../../platform/context.ts";
import { Failure } from "../../platform/errors.ts";
import type { StudyRecord } from "../../store/study-record.ts";
import { NO_MIND, openDesk } from "./agenda.ts";
import { followUps, studyToFollow } from "./follow-up.ts";

export interface LeftOpen {
  question: string;
  why: string;
}

/** The most pressing first. None for a study that cannot be followed up: `start --follow-up` says why. */
export async function leftOpen(ctx: Context, { id, request }: StudyRecord): Promise<LeftOpen[]> {
  try {
    const { study } = studyToFollow(ctx.settings, id);
    await using desk = openDesk(ctx, { datasets: request.datasets }, NO_MIND);
    return followUps(desk, study).map(({ question, why }) => ({ question: question.sentence, why }));
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}
