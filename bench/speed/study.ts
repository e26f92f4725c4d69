import { join } from "node:path";
import { buildExecutable, median, runToEnd } from "./measure.ts";
import { replay } from "./replay.ts";
import type { Part, Row } from "./row.ts";
import { homeWithModel } from "./test-model.ts";
import type { Watched } from "./watched-study.ts";

const TARGET = 0.03;
const ROUNDS = 3;

/** A real study, each time in a new home: where its time goes, and then its calls again, with and without what speeds them. */
export const study: Part = async () => {
  using lab = await homeWithModel();
  const { home, cores } = lab.ctx.settings;
  const executable = buildExecutable(home, "--entry", join(import.meta.dir, "watched-main.ts"));
  const file = join(home, "watched.json");
  const runs: Watched[] = [];
  while (runs.length < ROUNDS) {
    runToEnd([executable, "__watch", file], home);
    runs.push(await Bun.file(file).json());
  }
  const sharesOf = (part: Exclude<keyof Watched, "calls">): number[] => runs.map((run) => run[part] / run.whole);
  const row = (what: string, part: Exclude<keyof Watched, "calls">): Row => ({
    what,
    ours: median(runs.map((run) => run[part])),
    baseline: median(runs.map(({ whole }) => whole)),
    unit: "s",
    against: "the study",
    ratio: median(sharesOf(part)),
    target: "",
    met: null,
  });
  const each = sharesOf("own").map((share) => `${(100 * share).toFixed(1)}%`);
  const own = row(`The harness's own time (${each.join(", ")})`, "own");
  return [
    row("The model's time", "model"),
    row("The trials' time", "trials"),
    { ...own, target: `under ${TARGET}`, met: own.ratio < TARGET },
    row("Its work while the model loads", "besideLoading"),
    ...(await replay(runs[0]?.calls ?? [], lab.path, cores)),
  ];
};
