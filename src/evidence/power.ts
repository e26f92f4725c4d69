import type { Contract } from "./contract.ts";
import { mean, normalCdf, normalQuantile, sampleVariance, sum } from "./distributions.ts";
import { type Component, combine, criticalValue, hasNoise, MIN_ITEMS, poolNoise } from "./interval.ts";
import { countingNoise, itemNoise, jackknife, type Paired } from "./paired.ts";

/** Seeds are not added for less than this gain in the standard error. */
const WORTHWHILE = 1.03;
/** A pilot that looks quiet by luck would plan too few seeds, so its variance is taken at an upper confidence limit. */
const CAUTION = 0.8;
/** With fewer degrees of freedom for seeds, no limit makes up for that luck, and the most seeds allowed are run. */
const TRUSTED_DF = 5;

/** What the pilot says of one contrast on one data set, as variances at the sealed portion's size. */
export interface PilotNoise {
  /** Stays however many seeds there are. */
  items: Component;
  /** Of one seed: items that it happens to get right, which both the jackknife and the seeds' variance see. */
  interaction: number;
  /** Of one seed, on all items alike. */
  seeds: Component;
  counting: Component;
}

export interface Design {
  /** By primary contrast, then by piloted data set. */
  pilot: PilotNoise[][];
  /** Sealed items by data set: the contract's, then the reserve's. */
  items: number[];
  /** How many of those the contract has. */
  datasets: number;
  effect: number;
  simultaneous: number;
  budget: Pick<Contract["budget"], "minSeeds" | "maxSeeds" | "power">;
}

export interface Size {
  seeds: number;
  datasets: number;
}

/** Null where the metric is undefined. */
export function pilotNoise(paired: Paired, sealedItems: number, counting: boolean): PilotNoise | null {
  const seeds = paired.whole.length;
  const averaged = itemNoise(paired);
  const single = mean(paired.without.map((replicates) => jackknife(replicates).variance));
  const interaction = Math.max(0, ((single - averaged.variance) * seeds) / (seeds - 1));
  const lasting = Math.max(0, averaged.variance - interaction / seeds);
  const overSeeds = Math.max(0, sampleVariance(paired.whole) - interaction);
  if (!Number.isFinite(lasting + overSeeds)) return null;
  const shrink = paired.items / sealedItems;
  return {
    // The pilot, too, can miss rare disagreements.
    items: { variance: (lasting + countingNoise(paired.items, counting).variance) * shrink, df: averaged.df },
    interaction: interaction * shrink,
    seeds: { variance: overSeeds, df: seeds - 1 },
    counting: countingNoise(sealedItems, counting),
  };
}

export function planSize(given: Design): Size & { power: number | null; detectable: number | null } {
  const { datasets, budget } = given;
  const usable = (parts: PilotNoise[]) => parts.length > 0 && hasNoise(forecast(parts, { seeds: 2, datasets }));
  const pilot = given.pilot.filter(usable);
  if (pilot.length === 0) return { seeds: budget.minSeeds, datasets, power: null, detectable: null };
  const slight = pilot.every((parts) => sum(parts.map((part) => part.seeds.df)) < TRUSTED_DF);
  const design = { ...given, pilot, budget: slight ? { ...budget, minSeeds: budget.maxSeeds } : budget };
  const size = smallestSufficient(design) ?? { seeds: seedsWorthRunning(design), datasets };
  if (!hasEnoughItems(design, size.datasets)) return { ...size, power: 0, detectable: null };
  const { threshold, spread } = hurdleAt(design, size);
  return { ...size, power: powerAt(design, size), detectable: threshold + spread * normalQuantile(budget.power) };
}

function smallestSufficient(design: Design): Size | undefined {
  return range(design.datasets, design.items.length)
    .filter((datasets) => hasEnoughItems(design, datasets))
    .flatMap((datasets) => range(design.budget.minSeeds, design.budget.maxSeeds).map((seeds) => ({ seeds, datasets })))
    .find((size) => powerAt(design, size) >= design.budget.power);
}

function seedsWorthRunning(design: Design): number {
  const { minSeeds, maxSeeds } = design.budget;
  const error = (seeds: number) => Math.sqrt(medianForecast(design, { seeds, datasets: design.datasets }).variance);
  const least = error(maxSeeds);
  return range(minSeeds, maxSeeds).find((seeds) => error(seeds) <= WORTHWHILE * least) ?? minSeeds;
}

function hasEnoughItems({ items }: Design, datasets: number): boolean {
  return sum(items.slice(0, datasets)) >= MIN_ITEMS;
}

/**
 * The interval excludes zero when the estimate exceeds the critical value times the estimated standard error.
 * The excess is close to normal: this gives that threshold's mean and the excess's spread, on the metric's scale.
 */
function hurdleAt(design: Design, size: Size): { threshold: number; spread: number } {
  const { variance, df } = medianForecast(design, size);
  const error = Math.sqrt(variance);
  const critical = criticalValue(df, design.simultaneous);
  return { threshold: error * critical * (1 - 1 / (4 * df)), spread: error * Math.sqrt(1 + critical ** 2 / (2 * df)) };
}

function powerAt(design: Design, size: Size): number {
  const { threshold, spread } = hurdleAt(design, size);
  return normalCdf((design.effect - threshold) / spread);
}

/** Of an even number, the noisier of the middle two. */
function medianForecast({ pilot }: Design, size: Size): Component {
  const sorted = pilot.map((parts) => forecast(parts, size)).sort((a, b) => a.variance - b.variance);
  return sorted[sorted.length >> 1] as Component;
}

/** The noise to expect. Data sets that were not piloted are taken to be like the average one that was. */
function forecast(parts: PilotNoise[], { seeds, datasets }: Size): Component {
  const items = poolNoise(
    parts.map(({ items, interaction }) => ({ ...items, variance: items.variance + interaction / seeds })),
  );
  const oneSeed = poolNoise(parts.map((part) => ({ ...part.seeds, variance: part.seeds.variance + part.interaction })));
  const piloted = mean(parts.map((part) => part.seeds.df));
  // Each has its own limit: the many groups behind the item noise say nothing about the few seeds.
  const { variance, df } = combine([
    { variance: upperLimit(items), df: items.df },
    { variance: upperLimit(oneSeed) / seeds, df: (oneSeed.df * (seeds - 1)) / piloted },
    poolNoise(parts.map((part) => part.counting)),
  ]);
  const growth = datasets / parts.length;
  return { variance: variance / growth, df: df * growth };
}

/** By Wilson and Hilferty's approximation to chi-squared. */
function upperLimit({ variance, df }: Component): number {
  const spread = 2 / (9 * df);
  return variance / (1 - spread - normalQuantile(CAUTION) * Math.sqrt(spread)) ** 3;
}

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
