import { existsSync, readFileSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { StageName } from "../evidence/finding.ts";
import { writeAtomic } from "../platform/files.ts";
import type { Step, Study } from "../stages/study.ts";
import { keepStep, recallStep, type Site, stepKey } from "../store/journal.ts";
import { countUnsealers } from "../store/studies.ts";
import { journalledAsk } from "./ask.ts";
import type { Run } from "./run.ts";

/** What a stage is handed, or a step inside `steps` of it. */
export function studyFor(run: Run, stage: StageName, steps: string[] = [], attempt?: number): Study {
  const { ledger, path } = run.workspace;
  const sentBack = (to: StageName) => run.course.sentBack[to] ?? [];
  const site: Site = { path: [stage, ...steps], attempt: attempt ?? sentBack(stage).length };

  async function step<Input, Output>(inner: Step<Input, Output>, input: Input): Promise<Output> {
    run.ctx.signal.throwIfAborted();
    const key = stepKey({ ...site, path: [...site.path, inner.name] }, input);
    const recalled = recallStep(path, key, inner.output);
    if (recalled) return recalled.output;
    run.reporter.step(stage, inner.title);
    const output = await inner.run(studyFor(run, stage, [...steps, inner.name], attempt), input);
    run.requireOpen();
    const kept = keepStep(path, key, inner.output, output);
    await run.commit(`${stage}: ${inner.title}`);
    return kept;
  }

  return {
    ...run.ctx,
    get record() {
      return run.record;
    },
    path,
    sentBack,
    atAttempt: (other) => studyFor(run, stage, steps, other),
    step,
    ask: journalledAsk(run, site),
    contextOf: (role) => run.resources.withModel(role, (model) => model.context(run.ctx.signal)),
    executor: (needs) => run.resources.executor(needs),
    restModel: () => run.resources.restModel(),
    ledger: {
      events: () => ledger.events(),
      append(event) {
        run.requireOpen();
        ledger.append(event);
      },
    },
    read(file) {
      const full = inside(path, file);
      return existsSync(full) ? readFileSync(full, "utf8") : undefined;
    },
    write(file, content) {
      run.requireOpen();
      const full = inside(path, file);
      if (!existsSync(full) || !readFileSync(full).equals(Buffer.from(content))) writeAtomic(full, content);
    },
    unseal(sealedHashes) {
      run.requireOpen();
      run.saveCourse({ unsealed: [...new Set([...run.course.unsealed, ...sealedHashes])] });
      return countUnsealers(run.ctx.settings.home, run.record.id, sealedHashes);
    },
    expect: (seconds) => run.reporter.expect(seconds),
  };
}

function inside(workspace: string, file: string): string {
  const full = resolve(workspace, file);
  if (!full.startsWith(workspace + sep)) throw new Error(`${file} is outside the workspace`);
  return full;
}
