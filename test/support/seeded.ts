const chosen = /^(\d+)(?:x([1-9]\d*))?$/.exec(process.env.PROPERTIES || "1");
if (!chosen) throw new Error("PROPERTIES takes a seed, and how many times the usual runs to make: 42, or 42x100.");

export const SEED = Number(chosen[1]);

/** fast-check's parameters, for every property. `PROPERTIES=42x100` takes seed 42, and a hundred times the runs. */
export function seeded(runs = 100): { seed: number; numRuns: number } {
  return { seed: SEED, numRuns: runs * Number(chosen?.[2] ?? 1) };
}
