import { mean } from "../../evidence/distributions.ts";
import { append, type Lexicon, type Name } from "../names/lexicon.ts";
import type { Observation } from "./observation.ts";
import type { Quantity } from "./quantity.ts";
import type { Results } from "./read.ts";

const SEED = /(?<![a-z])(?:seed|fold|trial|rep|repeat)[_=: -]?(\d+)/gi;
const SPREAD = /^(std|stds|stdev|stddev|sd|stderr|stderrs|sem|se|ci)$/;
const CENTRE = /^(mean|means|avg|average)$/;
const ASIDES: Record<string, string> = {
  last: "final last",
  mean: "mean",
  sum: "total",
  length: "total number count",
  highest: "best max peak",
  lowest: "best min",
};
const MOST_POOLED = 60_000;

interface Path {
  folders: string[];
  keys: string[];
  /** How it was taken from a series, and from which seed. */
  tags: string[];
}

/** Each observation, the means over seeds, and the means over each other step of the path. */
export function quantitiesOf({ observations, runNames }: Results, lexicon: Lexicon): Quantity[] {
  const build = (source: Omit<Observation, "keys">, path: Path): Quantity =>
    quantityOf(source, path, lexicon, runNames);
  const meanOf = (parts: Quantity[], path: Path): Quantity[] =>
    parts
      .slice(0, 1)
      .map((first) => ({ ...build({ ...first, value: mean(parts.map(({ value }) => value)) }, path), parts }));

  const runs = new Map<string, { observation: Observation; path: Path; seed: string }[]>();
  for (const observation of observations) {
    const { path, seed } = pathOf(observation);
    append(runs, `${textOf(path)}\n${seed ? "" : observation.file}`, { observation, path, seed });
  }
  const all: Quantity[] = [];
  const whole: [Quantity, Path][] = [];
  for (const repeats of runs.values()) {
    const path = repeats[0]?.path;
    if (!path) continue;
    const several = new Set(repeats.map(({ seed }) => seed)).size > 1;
    const parts = repeats.map(({ observation, seed }) =>
      build(observation, several ? { ...path, tags: [...path.tags, seed] } : path),
    );
    const [group] = several ? meanOf(parts, path) : [];
    for (const [index, part] of parts.entries()) {
      if (group) part.seed = { id: repeats[index]?.seed ?? "", group };
      all.push(part);
    }
    if (group) all.push(group);
    for (const quantity of group ? [group] : parts) whole.push([quantity, path]);
  }
  linkSpreads(whole.map(([quantity]) => quantity));
  const pooled = poolsOf(whole).flatMap(({ parts, path }) => meanOf(parts, path));
  return [...all, ...pooled.map((quantity) => Object.assign(quantity, { pooled: true }))];
}

function textOf({ folders, keys, tags }: Path): string {
  return [...folders, ...keys, ...tags].join("\n").toLowerCase().replace(/\.$/gm, "");
}

function pathOf({ file, keys, summary }: Observation): { path: Path; seed: string } {
  const seeds = new Set<string>();
  const unseeded = (step: string): string =>
    step.replace(SEED, (_, id: string) => (seeds.add(id) ? "" : "")).replace(/^[\W_]+$/, "");
  const steps = file.replace(/\.\w+$/, "").split("/");
  const inner = keys.map(unseeded).filter((key, index, all) => key && all.lastIndexOf(key) === index);
  // Files that state their seeds are repeats even when they are only numbered: out_1.json, out_2.json.
  const numbered = seeds.size > 0 ? /^(run|results?|out(put)?|metrics|s)?[_-]?\d+$/i : /^$/;
  const folders = steps.map((step) => unseeded(step.replace(numbered, ""))).filter(Boolean);
  return { path: { folders, keys: inner, tags: summary ? [summary] : [] }, seed: [...seeds].join(", ") };
}

function quantityOf(
  { file, at, value, summary }: Omit<Observation, "keys">,
  { folders, keys, tags }: Path,
  lexicon: Lexicon,
  runNames: Map<string, string>,
): Quantity {
  const inner = keys.map((key) => lexicon.name(key));
  const steps = [...folders, ...keys];
  const names = [...folders.map((folder) => lexicon.name(folder)), ...inner];
  const last = Math.max(inner.findLastIndex(isMeasure) + folders.length, inner.some(isMeasure) ? 0 : names.length - 1);
  const measure = names[last] ?? lexicon.name("");
  const titles = folders.map((folder) => runNames.get(folder.toLowerCase().replace(/[_-]/, " ")));
  const asides = [...titles, summary && (ASIDES[summary] ?? ASIDES.last)].flatMap((text) =>
    text ? [lexicon.name(text)] : [],
  );
  const [words, hashes] = [new Set<string>(), tags.map(hashOf)];
  for (const [index, name] of names.entries()) {
    for (const word of name.telling) words.add(word);
    for (const { text, root } of name.words) hashes.push(hashOf(`${index === last} ${text} ${root}`));
  }
  const address = hashes.reduce((sum, hash) => sum + hash, 0);
  const isSpread = inner.slice(-2).some((name) => name.words.some(({ text }) => SPREAD.test(text)));
  const run = steps.slice(0, last).join("\n");
  return { file, at, value, names, inner, asides, measure, run, words, address, summary, isSpread, spreads: [] };
}

function isMeasure({ words }: Name): boolean {
  return words.some(({ text }) => !SPREAD.test(text) && !CENTRE.test(text) && !/^(values?|\d+)$/.test(text));
}

/** 40 bits, so that sums are exact. */
function hashOf(text: string): number {
  return Bun.hash.crc32(text) * 256 + (text.length % 256);
}

/** `acc_std` belongs to `acc_mean` or `acc`, and `acc.std` to `acc.mean`. */
function linkSpreads(quantities: Quantity[]): void {
  const keyOf = ({ file, inner, summary }: Quantity): string => {
    const words = inner.flatMap((name) => name.words.map(({ text }) => text));
    const bare = words.filter((word, at) => !SPREAD.test(word) && !CENTRE.test(word) && words[at - 1] !== "ci");
    return [file, summary, ...bare].join(" ");
  };
  const spreads = Map.groupBy(
    quantities.filter(({ isSpread }) => isSpread),
    keyOf,
  );
  for (const quantity of quantities) if (!quantity.isSpread) quantity.spreads = spreads.get(keyOf(quantity)) ?? [];
}

function poolsOf(whole: [Quantity, Path][]): { parts: Quantity[]; path: Path }[] {
  const pools = new Map<string, { parts: Quantity[]; path: Path }>();
  for (const [quantity, { folders, keys, tags }] of whole) {
    if (quantity.isSpread) continue;
    const depth = quantity.inner.indexOf(quantity.measure);
    const paths = keys
      .slice(0, Math.max(0, depth))
      .map((_, at) => ({ folders, keys: keys.toSpliced(at, 1), tags: [...tags, `pool ${at}`] }));
    const numbered = folders.findLastIndex((folder) => /\d$/.test(folder));
    if (numbered >= 0)
      paths.push({
        folders: folders.with(numbered, folders[numbered]?.replace(/\d+$/, "") ?? ""),
        keys,
        tags: [...tags, "pool"],
      });
    for (const path of paths) {
      const key = textOf(path);
      if (!pools.has(key) && pools.size < MOST_POOLED) pools.set(key, { parts: [], path });
      pools.get(key)?.parts.push(quantity);
    }
  }
  // A result that is repeated with its spread under each setting is still one result.
  const repeated = (parts: Quantity[]): boolean =>
    parts.every(({ value, spreads }) => value === parts[0]?.value && spreads.length > 0);
  return [...pools.values()].filter(({ parts }) => parts.length > 1 && !repeated(parts));
}
