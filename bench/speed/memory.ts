import { sum } from "../../src/evidence/distributions.ts";
import { lastLines } from "../../src/machine/command.ts";
import { placeOf } from "../../src/store/queue.ts";
import { buildExecutable, median, temporaryHome } from "./measure.ts";
import { type Footprint, footprintOf } from "./process-tree.ts";
import type { Part, Row } from "./row.ts";
import { scriptedStudies } from "./scripted-studies.ts";

const SAMPLE_MS = 150;
const LIMIT_MB = 500;
/** The garbage collector alone moves the owner's memory by a few per cent. */
const MOST_GROWTH = 1.1;

const whole = ({ owner, workers, trials }: Footprint): number => owner + workers + trials;
const harness = ({ owner, workers }: Footprint): number => owner + workers;
const ownerAlone = ({ owner }: Footprint): number => owner;

export const memory: Part = async () => memoryRows(await sampleStudies(50));

/** The last fifth of the studies is held against the second, since code is still being compiled in the first. */
export function memoryRows(studies: Footprint[][]): Row[] {
  const fifth = Math.floor(studies.length / 5);
  const [early, late] = [studies.slice(fifth, 2 * fifth), studies.slice(-fifth)];
  const against = `studies ${fifth + 1} to ${2 * fifth}`;
  const peak = (of: (sample: Footprint) => number, samples = studies.flat()) => Math.max(...samples.map(of));
  const againstLimit = (what: string, ours: number) => ({
    what,
    ours,
    baseline: LIMIT_MB,
    unit: "MB",
    against: "the limit",
    ratio: ours / LIMIT_MB,
  });
  const growth = (what: string, of: (samples: Footprint[]) => number): Row => {
    const [ours = 0, baseline = 0] = [late, early].map((some) => median(some.map(of)));
    const ratio = ours / baseline;
    const target = `at most ${MOST_GROWTH} times`;
    return { what, ours, baseline, unit: "MB", against, ratio, target, met: ratio <= MOST_GROWTH };
  };
  return [
    {
      ...againstLimit(`Peak memory of all processes in ${studies.length} studies, trials included`, peak(whole)),
      target: `under ${LIMIT_MB} MB`,
      met: peak(whole) < LIMIT_MB,
    },
    { ...againstLimit("Peak memory of the owner, embedder and typesetter", peak(harness)), target: "", met: null },
    { ...againstLimit("Peak memory of the owner alone", peak(ownerAlone)), target: "", met: null },
    growth(`A study's peak of all processes, in the last ${fifth}`, (samples) => peak(whole, samples)),
    growth(`The owner's mean memory, in the last ${fifth}`, (samples) => sum(samples.map(ownerAlone)) / samples.length),
  ];
}

/** The samples of each study. They run one after another, all in one `research work` of the built executable. */
export async function sampleStudies(count: number): Promise<Footprint[][]> {
  using ctx = temporaryHome();
  using studies = await scriptedStudies(ctx);
  const { home, cache } = ctx.settings;
  const owner = Bun.spawn([buildExecutable(home), "work"], {
    env: { ...process.env, RESEARCH_HOME: home, RESEARCH_CACHE: cache },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const complaint = lastLines(owner.stderr);
  const sampled: Footprint[][] = [];
  try {
    for (let number = 0; number < count; number++) {
      const id = await studies.submit(number);
      const samples: Footprint[] = [];
      while (placeOf(home, id)) {
        if (owner.exitCode !== null || owner.signalCode) throw new Error(`The owner ended: ${await complaint}`);
        samples.push(footprintOf(owner.pid));
        await Bun.sleep(SAMPLE_MS);
      }
      studies.requirePaper(id);
      sampled.push(samples);
    }
  } finally {
    owner.kill();
    await owner.exited;
  }
  return sampled;
}
