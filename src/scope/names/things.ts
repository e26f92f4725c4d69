import type { Protocol } from "../../lab/protocol.ts";
import { recipeSubject, type Subject } from "../reading.ts";
import { conditionsTreatedBy, membersOf, type Shape, shapeOf } from "../subjects.ts";
import { cueBetween, findCues, hasCue, wordsBetween } from "./cues.ts";
import type { Sense } from "./lexicon.ts";
import { type Mention, type Scan, type Span, textOf } from "./mentions.ts";
import { qualityOf } from "./vocabulary.ts";

/** A method or a step, and where the topic names it. */
export interface Thing extends Span {
  subject: Subject;
  shape: Shape;
}

/** What a topic names under one protocol, each thing once. */
export interface Named {
  things: Thing[];
  condition: string | null;
  metric: string | null;
  quality: string | undefined;
  /** The keywords that a parameter under study may have. */
  parameter: string[];
}

export function namedIn(scan: Scan, protocol: Protocol, withCode: boolean): Named {
  const senses = (mention: Mention, ...kinds: Sense["kind"][]) =>
    mention.senses.filter((sense) => sense.protocol === protocol.name && kinds.includes(sense.kind));
  const thingOf = (mention: Mention): Thing[] => {
    const [sense] = senses(mention, "part", "family");
    if (!sense) return [];
    const subject: Subject = sense.kind === "part" ? recipeSubject(sense.name) : { type: "family", name: sense.name };
    return [{ from: mention.from, to: mention.to, subject, shape: shapeOf(subject, protocol) }];
  };
  const twofold = scan.mentions.filter(
    (mention) => senses(mention, "metric").length > 0 && thingOf(mention).length > 0,
  );
  const clear = scan.mentions.filter((mention) => !twofold.includes(mention)).flatMap(thingOf);
  const conditions = scan.mentions.flatMap((mention) =>
    senses(mention, "condition").map(({ name }) => ({ ...mention, name })),
  );
  const asSteps = twofold.filter((mention) => isStep(scan, mention, clear, conditions.length > 0));
  const metrics = scan.mentions
    .filter((mention) => !asSteps.includes(mention))
    .flatMap((mention) => senses(mention, "metric"));

  const known = [...clear, ...asSteps.flatMap(thingOf)];
  const all = (withCode ? withFreeCode(scan, known) : known).toSorted((a, b) => a.from - b.from);
  const things = all.filter(
    (thing) => !all.some((other) => other !== thing && isCoveredBy(scan, thing, other, protocol)),
  );
  const treated = things.flatMap(({ subject }) => conditionsTreatedBy(subject, protocol));
  const condition =
    conditions.find(({ name }) => treated.includes(name)) ?? conditions.find(({ named }) => named) ?? conditions[0];
  const metric = metrics.find(({ name }) => name !== protocol.metric) ?? metrics[0];
  return {
    things,
    condition: condition?.name ?? null,
    metric: metric?.name ?? null,
    quality: metric && qualityOf(metric.name, scan.words),
    parameter: scan.mentions.flatMap((mention) => senses(mention, "parameter")).map(({ name }) => name),
  };
}

/** "Calibration" is a step when it acts ("does calibration help"), and the metric when something acts on it. */
function isStep(scan: Scan, mention: Span, others: Thing[], hasCondition: boolean): boolean {
  if (/^(method|technique|approach|step)/.test(scan.words[mention.to]?.key ?? "")) return true;
  const acts = findCues(scan, "effect").some(
    ({ from, to }) => from === mention.to || (to === mention.from - 1 && scan.words[to]?.lower === "of"),
  );
  if (acts) return true;
  const actedOn = others.length > 1 || others.some(({ shape }) => shape !== "method");
  return !actedOn && !hasCondition && !hasCue(scan, "which");
}

/** An unknown word before a known name makes a new method of both: "oblique" and "random forests". */
function withFreeCode(scan: Scan, known: Thing[]): Thing[] {
  const unknown = scan.mentions.filter(({ outside }) => outside === "methods");
  const coded = unknown.map(({ from, to, named }): Thing => {
    const span = { from, to: (!named && known.find((thing) => thing.from === to)?.to) || to };
    const label = textOf(scan, span);
    const description = `Implement ${label}, as the topic means it: ${JSON.stringify(scan.topic)}.`;
    return { ...span, shape: "method", subject: { type: "code", label, description } };
  });
  return [...coded, ...known.filter((thing) => !coded.some(({ from, to }) => from <= thing.from && thing.to <= to))];
}

/** A thing that is named again, or a family that only introduces a part: "oversampling with SMOTE". */
function isCoveredBy(scan: Scan, thing: Thing, other: Thing, protocol: Protocol): boolean {
  if (Bun.deepEquals(thing.subject, other.subject)) return other.from < thing.from;
  if (thing.subject.type !== "family" || other.subject.type !== "recipe") return false;
  const between = wordsBetween(scan, thing, other);
  if (
    thing.from < other.from
      ? /^(, )?(like|such as|including|\()$/.test(between)
      : between === "" && thing.shape !== "step"
  )
    return true;
  const kin = membersOf(thing.subject, protocol).map((member) => member.part);
  if (!kin.includes(other.subject.recipe) || thing.shape !== other.shape) return false;
  const rivals = scan.mentions.filter(({ senses }) =>
    senses.some(({ kind, name }) => kind === "part" && kin.includes(name)),
  ).length;
  return (
    rivals > 1 ||
    !(cueBetween(scan, thing, other, "beat", "match", "versus", "either", "which") || /other/.test(between))
  );
}
