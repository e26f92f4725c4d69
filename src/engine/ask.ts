import { z } from "zod";
import type { Answer, Ask, Request } from "../inference/model.ts";
import { hashOf } from "../platform/hash.ts";
import { roleOf } from "../platform/roles.ts";
import type { Site } from "../store/journal.ts";
import { maskSecrets } from "../store/secrets.ts";
import { modelFor } from "../store/study-record.ts";
import type { Run } from "./run.ts";

/** Answers from the transcript where it can. A new reply is masked and saved before the stage sees it. */
export function journalledAsk(run: Run, site: Site): Ask {
  return async <T>(purpose: string, request: Request<T>): Promise<Answer<T>> => {
    const role = roleOf(purpose);
    const model = modelFor(run.record, role)?.name;
    if (model === undefined) throw new Error(`A study without a model asked one to ${purpose}`);
    const schema = z.toJSONSchema(request.schema, { io: "input", unrepresentable: "any" });
    const key = hashOf({ ...site, request: { ...request, schema } });
    const recalled = run.transcript.recall(key, model);
    if (recalled) {
      // A fallback may have answered before the study was made, or just before a crash.
      if (hashOf(run.transcript.stoodIn()) !== hashOf(run.record.stoodIn ?? [])) saveWhoAnswered(run);
      return recalled as Answer<T>;
    }

    const send = async () => {
      using live = run.replies.follow(purpose);
      const reply = await run.resources.withModel(role, (opened) => opened.ask(request, run.ctx.signal, live.watch));
      const { exchanges, ...answer } = await maskSecrets(reply, run.ctx.settings.apiKey);
      run.requireOpen();
      const kept = run.transcript.keep({ key, ...site, purpose, model, exchanges, answer });
      saveWhoAnswered(run);
      return kept;
    };
    const asking = run.asking.get(key) ?? send().finally(() => run.asking.delete(key));
    run.asking.set(key, asking);
    return (await asking) as Answer<T>;
  };
}

function saveWhoAnswered(run: Run): void {
  const { record, transcript } = run;
  const stoodIn = transcript.stoodIn();
  for (const { model, insteadOf } of stoodIn.slice(record.stoodIn?.length ?? 0)) {
    run.ctx.report({ label: `${model} has answered in place of ${insteadOf}, and the paper will say so.` });
  }
  const others = transcript.modelsIn("author").filter((name) => name !== record.model?.name);
  const earlierModels = others.length > 0 ? others : undefined;
  run.saveRecord(stoodIn.length > 0 ? { stoodIn, earlierModels, answered: record.answered ?? {} } : {});
}
