import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildExecutable, median, runToEnd, temporaryHome } from "./measure.ts";
import type { Part } from "./row.ts";

const ROUNDS = 31;
const TARGET_MS = 50;
const LAUNCHER = join(import.meta.dir, "../../research");

export const startup: Part = async () => {
  using ctx = temporaryHome();
  const { home } = ctx.settings;
  const empty = join(home, "empty");
  writeFileSync(`${empty}.ts`, "");
  runToEnd([process.execPath, "build", "--compile", `${empty}.ts`, "--outfile", empty], home);

  const programs = [buildExecutable(home), LAUNCHER, empty];
  const rounds = Array.from({ length: ROUNDS }, () => programs.map((program) => runToEnd([program, "--help"], home)));
  const [built = 0, launched = 0, baseline = 0] = programs.map((_, at) => median(rounds.map((ms) => ms[at] ?? 0)));
  const row = (what: string, ours: number) => ({
    what,
    ours,
    baseline,
    unit: "ms",
    against: "an empty Bun executable",
    ratio: ours / baseline,
  });
  return [
    { ...row("--help, from the executable", built), target: `under ${TARGET_MS} ms`, met: built < TARGET_MS },
    { ...row("--help, from the checkout", launched), target: "", met: null },
  ];
};
