// Each speed and memory target beside its baseline, on an idle machine: bun run bench [PART...]
import { rmSync } from "node:fs";
import { scratch } from "../test/support/scratch.ts";
import type { Part, Row } from "./speed/row.ts";

const PARTS: Record<string, () => Promise<Part>> = {
  decoding: async () => (await import("./speed/decoding.ts")).decoding,
  study: async () => (await import("./speed/study.ts")).study,
  trials: async () => (await import("./speed/trials.ts")).trials,
  startup: async () => (await import("./speed/startup.ts")).startup,
  memory: async () => (await import("./speed/memory.ts")).memory,
};

process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const parts = asked.map((name) => {
  const load = PARTS[name];
  if (!load) throw new Error(`There is no part "${name}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  return load;
});

const figure = (value: number) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

function line({ what, ours, baseline, unit, against, ratio, target, met }: Row): string {
  const outcome = met === null ? target : `${target}: ${met ? "met" : "MISSED"}`;
  return `| ${[what, `${figure(ours)} ${unit}`, `${figure(baseline)}, ${against}`, figure(ratio), outcome].join(" | ")} |`;
}

console.log("| What | Ours | Baseline | Ratio | Target |\n|---|--:|---|--:|---|");
for (const load of parts) {
  const rows = await (await load())();
  console.log(rows.map(line).join("\n"));
  if (rows.some(({ met }) => met === false)) process.exitCode = 1;
}
