import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean } from "../evidence/distributions.ts";
import { type Evidence, evidenceOf, unverifiable, type Verdict } from "./claim.ts";
import { agreement, nearest, nearlyAgrees, type Printed, shown } from "./numbers.ts";
import type { Quantity } from "./results/quantity.ts";

type Spread = Evidence & { value: number };

/** Papers seldom say which of these follows their ±. */
function spreadsOf(quantity: Quantity): Spread[] {
  const recorded = quantity.spreads.map((spread) => ({ ...evidenceOf(spread), value: spread.value }));
  const values = quantity.parts?.map(({ value }) => value) ?? [];
  const n = values.length;
  if (n < 2) return recorded;
  const population = Math.sqrt(mean(values.map((value) => (value - quantity.value) ** 2)));
  const sample = population * Math.sqrt(n / (n - 1));
  const error = sample / Math.sqrt(n);
  const computed = Object.entries({
    "sample standard deviation": sample,
    "population standard deviation": population,
    "standard error": error,
    "standard error from the population deviation": population / Math.sqrt(n),
    "95% normal interval": 1.96 * error,
    "95% t interval": tQuantile(0.975, n - 1) * error,
  });
  const { file, at } = quantity;
  return [...computed.map(([name, value]) => ({ file, at, value, operation: `${name} of ${n} values` })), ...recorded];
}

/** Judges the number after a ±. It is a mismatch only if `strict`: when what the ± means is beyond doubt. */
export function judgeSpread(
  printed: Printed,
  centre: Printed,
  { quantity, status }: Verdict,
  strict: boolean,
): Verdict {
  const spreads = quantity && status !== "unverifiable" ? spreadsOf(quantity) : [];
  const [first] = spreads;
  if (!quantity || !first) return unverifiable("The files give no spread for this number.");
  const { scale } = nearest(centre, quantity.value);
  const scaled = { ...printed, scales: [1] };
  const same = spreads.find(({ value }) => agreement(scaled, value * scale) !== undefined);
  if (same) return { status: "match", evidence: [same], reason: "It is the spread of the number before it." };
  const doubtful = !strict || spreads.some(({ value }) => nearlyAgrees(scaled, value * scale));
  const reason = `The spread is ${shown(first.value * scale)}, and no usual way to compute one gives this number.`;
  return { status: doubtful ? "unverifiable" : "mismatch", evidence: [first], reason };
}
