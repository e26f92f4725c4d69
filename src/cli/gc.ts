import { collect, type GcOptions, type Item, NEEDS_ALL } from "../engine/gc/collect.ts";
import type { Kind } from "../engine/gc/leftover.ts";
import { formatBytes } from "../platform/units.ts";
import { type Cli, table } from "./output.ts";

const KINDS: Record<Kind, string> = {
  partial: "Partial downloads",
  scratch: "Dead scratch folders",
  archives: "Unpacked archives",
  programs: "Old programs",
  layers: "Old layers and overlays",
  checkpoints: "Spent checkpoints",
  events: "Old events",
  history: "Packed histories",
};

const total = (items: Item[]): number => items.reduce((sum, { bytes }) => sum + bytes, 0);

export async function gc(cli: Cli, options: GcOptions): Promise<number> {
  const { dryRun } = options;
  const { freed, kept, problems } = await collect(cli, options);
  const kinds = (Object.keys(KINDS) as Kind[]).map((kind) => {
    const items = freed.filter((item) => item.kind === kind);
    return { kind, count: items.length, bytes: total(items) };
  });
  const sums = kinds.flatMap(({ kind, count, bytes }) =>
    count ? [[KINDS[kind], `${count}`, formatBytes(bytes)]] : [],
  );
  const paths = [
    ...freed.map(({ path, bytes, kind }) => [path, formatBytes(bytes), kind === "history" ? "packed" : "goes"]),
    ...kept.map(({ path, bytes, reason }) => [path, formatBytes(bytes), `stays: ${reason}`]),
  ];
  const more = total(kept.filter(({ reason }) => reason === NEEDS_ALL));
  const inUse = total(kept) - more;
  const summary = [
    freed.length === 0 ? "Nothing to free." : `${dryRun ? "Would free" : "Freed"} ${formatBytes(total(freed))}.`,
    more > 0 && `--all frees ${formatBytes(more)} more, which only a download brings back.`,
    inUse > 0 &&
      `${formatBytes(inUse)} stays because it is in use or was lately${dryRun ? "" : "; --dry-run lists it"}.`,
  ];
  const text = [
    dryRun && paths.length > 0 && table(["Path", "Size", "Fate"], paths),
    sums.length > 0 && table(["Kind", "Count", "Size"], sums),
    [summary.filter(Boolean).join(" "), ...problems].join("\n"),
  ];
  const ok = problems.length === 0;
  cli.print({ ok, dryRun, bytes: total(freed), kinds, freed, kept, problems }, text.filter(Boolean).join("\n\n"));
  return ok ? 0 : 1;
}
