import type { Contract } from "../../evidence/contract.ts";
import type { Results } from "../../evidence/results.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { Failure } from "../../platform/errors.ts";
import { Recent } from "../recent.ts";

const MOST_PANELS = 6;
const MOST_POINTS = 80;

export type Point = [x: number, y: number];

export interface Axes {
  x: string;
  y: string;
}

/** At the primary level, averaged over seeds, and thinned. `more` counts the data sets that have no panel. */
export interface Training {
  axes: Axes;
  panels: { dataset: string; byArm: Record<string, Point[]> }[];
  more: number;
}

export function trainingOf(
  home: string,
  contract: Contract,
  { curves = {} }: Results,
  dataset: string | null,
): Training | null {
  const all = Object.entries(curves).filter(([name]) => !dataset || name === dataset);
  if (all.length === 0) return null;
  const panels = all.slice(0, MOST_PANELS).map(([name, byArm]) => ({
    dataset: name,
    byArm: Object.fromEntries(Object.entries(byArm).map(([arm, points]) => [arm, thinned(points)])),
  }));
  return { axes: axesOf(home, contract), panels, more: all.length - panels.length };
}

export function thinned(points: Point[]): Point[] {
  const every = Math.ceil(points.length / MOST_POINTS);
  return points.filter((_, index) => index === 0 || (points.length - 1 - index) % every === 0);
}

const UNNAMED: Axes = { x: "Progress of training", y: "Score" };
const axes = new Recent<Axes>(16);

/** Only the protocol names them, and an imported study's may not be in this home. */
export function axesOf(home: string, contract: Contract | undefined): Axes {
  if (!contract) return UNNAMED;
  const { protocol } = contract.question;
  const key = `${home}\0${protocol}`;
  try {
    return axes.get(key) ?? axes.set(key, findProtocol({ home }, protocol).wording.curve ?? UNNAMED);
  } catch (error) {
    if (error instanceof Failure) return axes.set(key, UNNAMED);
    throw error;
  }
}
