import { asText, bullets, sectioned } from "../stages/markdown.ts";
import type { Digest } from "./digest.ts";
import { describeTotals } from "./totals.ts";

/** Markdown that also reads well as it is. A terminal takes it with nothing escaped. */
export function digestPage({ batch, totals, found, failed, pending, next }: Digest, text = asText): string {
  const item = (...lines: (string | null)[]) => lines.filter(Boolean).join("\n  ");
  // Commands in a remedy are the harness's own, and stay code.
  const advice = (remedy: string) =>
    remedy
      .split("`")
      .map((part, index) => part.replace(/\S.*\S|\S/s, (words) => (index % 2 ? words : text(words))))
      .join("`");
  const unfinished = (studies: Digest["failed"]) =>
    bullets(
      studies.map(({ id, topic, state, cause, remedy }) =>
        item(`${id} (${state})${topic && `: ${text(topic)}`}`, text(cause), advice(remedy)),
      ),
    );
  return sectioned(batch ? `Digest of ${batch}` : "Digest", describeTotals(totals), {
    "What was found": bullets(
      found.map(({ id, title, answer, verdict, standing, pdf }) =>
        item(text(title), text(answer), `${id}: ${verdict ?? "no verdict"}, ${standing}`, pdf && text(pdf)),
      ),
    ),
    "What failed": unfinished(failed),
    "Not finished yet": unfinished(pending),
    "What to try next": bullets(
      next.map(({ id, question, why }) => item(text(question), text(why), `\`research start --follow-up ${id}\``)),
    ),
  });
}
