import { mean } from "../../evidence/distributions.ts";
import type { Trial } from "../../evidence/trial.ts";

const OVERHEAD_SECONDS = 0.05;
const WRITING_SECONDS = 15;

/** What a study's trials have taken so far. */
export class Pace {
  private trials = 0;
  private readonly byArm = new Map<string, { seconds: number; ok: number }>();

  constructor(trials: Iterable<Trial>) {
    for (const trial of trials) this.add(trial);
  }

  add({ arm, outcome }: Trial): void {
    const tally = this.byArm.get(arm) ?? { seconds: 0, ok: 0 };
    this.byArm.set(arm, tally);
    this.trials++;
    if (outcome.status !== "ok") return;
    tally.seconds += outcome.cost.fitSeconds + outcome.cost.predictSeconds;
    tally.ok++;
  }

  /** Until the paper. Each arm counts equally, however many of its trials have run. */
  secondsLeft({ expected, atLeast, slots }: { expected: number; atLeast: number; slots: number }): number {
    const each = mean([...this.byArm.values()].map(({ seconds, ok }) => seconds / Math.max(ok, 1))) + OVERHEAD_SECONDS;
    return (Math.max(expected - this.trials, atLeast) * each) / slots + WRITING_SECONDS;
  }
}
