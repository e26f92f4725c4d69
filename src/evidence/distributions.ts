// Loaded on first use: they are 400 modules, and most commands only want `sum` from here.
let studentCdf: typeof import("@stdlib/stats-base-dists-t-cdf") | undefined;
let studentQuantile: typeof import("@stdlib/stats-base-dists-t-quantile") | undefined;

/** The library takes no infinite degrees of freedom. At this many, t is the normal to six digits. */
const NORMAL_DF = 1e7;

export function tCdf(x: number, df: number): number {
  studentCdf ??= require("@stdlib/stats-base-dists-t-cdf") as NonNullable<typeof studentCdf>;
  return studentCdf(x, Math.min(df, NORMAL_DF));
}

export function tQuantile(p: number, df: number): number {
  studentQuantile ??= require("@stdlib/stats-base-dists-t-quantile") as NonNullable<typeof studentQuantile>;
  return studentQuantile(p, Math.min(df, NORMAL_DF));
}

export function normalCdf(x: number): number {
  return tCdf(x, NORMAL_DF);
}

export function normalQuantile(p: number): number {
  return tQuantile(p, NORMAL_DF);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function sumOfSquares(values: readonly number[]): number {
  const centre = mean(values);
  return values.reduce((total, value) => total + (value - centre) ** 2, 0);
}

export function sampleVariance(values: readonly number[]): number {
  return sumOfSquares(values) / (values.length - 1);
}

/** The values, if none is missing. */
export function allOf<T>(values: (T | null | undefined)[]): T[] | null {
  return values.every((value) => value !== null && value !== undefined) ? values : null;
}
