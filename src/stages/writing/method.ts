import type { Arm } from "../../evidence/contract.ts";
import { type Metric, metricOfSkill } from "../../evidence/measures.ts";
import type { Part } from "../../evidence/part.ts";
import { labelOf, parseRecipe, partsOf } from "../../evidence/recipe.ts";
import { isMethod, slotsOf } from "../../evidence/recipe-tree.ts";
import { withArticle } from "../../evidence/words.ts";
import { isTabular } from "../../lab/protocol.ts";
import type { Sentence } from "../../paper/document.ts";
import { methodFile } from "../artifacts.ts";
import { provenance } from "../memory/provenance.ts";
import { recipeOf } from "../planning/arms.ts";
import { specificationProblem, splitSentences } from "../prose/rules.ts";
import { namesOf } from "../survey/facets.ts";
import { baselines } from "./baselines.ts";
import { credit } from "./citations.ts";
import { named } from "./claims.ts";
import { evaluatorOf, learnsFromItems } from "./closing.ts";
import { development } from "./development.ts";
import type { Dossier } from "./dossier.ts";
import { exhibits, type Outline, paragraph } from "./entries.ts";
import { ownBudget } from "./own-budget.ts";
import { recipeFigure } from "./recipe-figure.ts";
import { code, phrase, quoted, ref, say, series } from "./sentence.ts";
import type { Sketches } from "./sketch.ts";
import { sketchFigure } from "./sketch-figure.ts";
import { armsTable, dataTable } from "./tables.ts";

/** A description from the protocol, with its reference at the end of the first sentence. */
function described(
  dossier: Dossier,
  thing: Pick<Part, "name" | "does" | "reference" | "label" | "aliases">,
): Sentence[] {
  const [first = "", ...rest] = splitSentences(thing.does.replace(/^It\b/, () => withArticle(thing.label)));
  const citation = credit(dossier, thing.reference, first, [thing.name, ...namesOf(thing)]);
  return [say`${first.replace(/\.$/, "")}${citation}.`, ...rest.map((text) => say`${text}`)];
}

function partsUsed({ protocol }: Dossier, arms: Arm[]): Part[] {
  const recipes = arms.flatMap((arm) => recipeOf(arm) ?? []);
  return [...new Set(recipes.flatMap((recipe) => partsOf(parseRecipe(recipe, protocol.parts), protocol.parts)))];
}

/** An ensemble of unlike learners does not name them in its label. */
function members({ protocol: { parts } }: Dossier, arm: Arm): Sentence[] {
  const recipe = recipeOf(arm);
  const slots = recipe
    ? slotsOf(parseRecipe(recipe, parts), parts).filter(({ slot }) => slot.kinds.some(isMethod))
    : [];
  const labels = slots.map(({ inner }) => withArticle(labelOf(inner, parts)));
  return labels.length > 1 ? [say`Here the members of ${arm.label} are ${series(labels)}.`] : [];
}

function ownCode({ evidence }: Dossier, { name, label, method, from }: Arm): Sentence[] {
  const file = code(methodFile(name));
  if (method.kind === "recipe" || from) return [];
  if (method.kind === "file") return [say`The user supplied ${label}, which is kept as ${file}.`];
  const specification = splitSentences(method.description).filter((text) => !specificationProblem(text));
  const origin = say`No recipe covers ${label}, so the model wrote it as free code (${file})${specification.length > 0 && ", to its own specification, which follows"}.`;
  const [dataset] = Object.values(evidence.results.params[name] ?? {});
  const tuned = Object.keys(dataset?.[evidence.level] ?? {}).map(code);
  const defaults =
    tuned.length > 0 ? [say`Tuning then varied ${series(tuned)}, so any value given here is only a default.`] : [];
  return [origin, ...specification.map((text) => quoted("model", text)), ...defaults];
}

export function method(dossier: Dossier, sketches: Sketches): Outline {
  const { evidence } = dossier;
  const { condition, screened } = evidence.contract;
  const own = partsUsed(dossier, evidence.asked);
  const whole = own.filter(({ kind }) => kind === "learner" || kind === "wrapper");
  const context = partsUsed(dossier, evidence.arms).filter((part) => !own.includes(part));
  const describe = (parts: Part[]): Sentence[] => parts.flatMap((part) => described(dossier, part));
  const candidates = evidence.fact(["contract", "screened"], "words");
  const { parts } = dossier.protocol;
  const offered = evidence.contract.question.arms
    .flatMap((arm) => (arm.candidates.length > 1 ? arm.candidates : []))
    .map((recipe) => withArticle(labelOf(parseRecipe(recipe, parts), parts)));
  const trees = recipeFigure(evidence, parts);
  const overview = [
    say`${ref("arms")} lists the arms.`,
    say`A recipe names the parts of a method; the harness writes its code, and the descriptions below, from those parts.`,
    ...trees.map(() => say`${ref("recipes")} draws the recipes under study.`),
    ...(screened > 0
      ? [
          say`The topic left the proposed method open, so ${candidates} candidates were screened on development ${evidence.words.items}, and the best went forward.`,
          say`The protocol offered ${series(offered)}.`,
        ]
      : []),
  ];
  const levels = condition && [
    ...described(dossier, condition),
    say`The levels are ${series(condition.levels.map(({ label }) => label))}.`,
    say`The primary level, fixed beforehand, is ${evidence.levelNamed(evidence.level).label}.`,
  ];
  const entries = [
    ...paragraph("arms", overview),
    ...exhibits(armsTable(evidence), ...trees),
    ...evidence.asked.flatMap((arm) => {
      const figure = sketchFigure(arm, sketches[arm.name]);
      const pointer = figure.map(({ id }) => say`${ref(id)} shows its steps.`);
      const lead = arm.method.kind === "code" ? "Free code." : undefined;
      return [...paragraph(`code-${arm.name}`, [...ownCode(dossier, arm), ...pointer], lead), ...exhibits(...figure)];
    }),
    ...paragraph("development", development(dossier), "Development."),
    ...paragraph(
      "methods",
      [...describe(whole), ...evidence.asked.flatMap((arm) => members(dossier, arm))],
      "Methods.",
    ),
    ...paragraph(
      "preprocessing",
      describe(own.filter((part) => !whole.includes(part))),
      isTabular(dossier.protocol) ? "Preprocessing." : "Components.",
    ),
    ...paragraph("baselines", baselines(dossier), "Choice of baselines."),
    ...paragraph("earlier-methods", provenance(evidence), "From earlier studies."),
    ...paragraph("context-arms", describe(context), "For context."),
    ...paragraph("condition", levels ?? [], "The condition."),
  ];
  return { title: "Method", entries };
}

function sizing({ evidence, record }: Dossier): Sentence[] {
  const { power, detectable } = evidence.results.sizing;
  const at = (field: string) => ["results", "sizing", field];
  const seeds = evidence.fact(at("seeds"), "words");
  const chosen = record.request.seeds
    ? say`The user asked for ${seeds} seeds.`
    : say`A pilot on development ${evidence.words.items} set the number of seeds at ${seeds}.`;
  if (power === null) return [chosen, say`The pilot could not estimate the power.`];
  const planned = evidence.fact(["contract", "budget", "power"], "percent:0");
  const short = power < evidence.contract.budget.power && detectable !== null;
  const reach =
    short &&
    phrase`; the planned ${planned} is reached for a difference of ${evidence.amount(at("detectable"), evidence.metric)}`;
  const estimate = power > 0.99 ? evidence.wording(at("power"), "over 99%") : evidence.fact(at("power"), "percent:0");
  return [
    chosen,
    say`The pilot cautiously put the power to resolve a difference of ${evidence.effect} at ${estimate}${reach}.`,
  ];
}

function statistics(dossier: Dossier): Sentence[] {
  const { evidence } = dossier;
  const { metric, datasets, headline } = evidence;
  const family = headline[0];
  const scale = metric.scale === "log-ratio" ? ", by a log ratio that is printed as a change in percent" : "";
  return [
    say`Arms share seeds and sealed ${evidence.words.items}, so they are compared in pairs${scale}.`,
    say`The variance of a paired difference is the jackknife variance over groups of sealed ${evidence.words.items}${credit(dossier, "efron1981jackknife", "jackknife variance")} plus that of the mean over seeds, with Satterthwaite's degrees of freedom${credit(dossier, "satterthwaite1946approximate", "variance, degrees of freedom")}.`,
    ...(datasets.length > 1
      ? [
          say`Data sets are pooled with equal weights${metric.scale === "log-ratio" && ", so averages of scores are geometric"}.`,
        ]
      : []),
    ...(family && family.result.simultaneous > 1
      ? [
          say`The intervals of the ${evidence.fact([...family.path, "simultaneous"], "words")} primary contrasts are simultaneous, by Bonferroni's rule.`,
        ]
      : []),
    say`Differences are taken before rounding.`,
    say`Secondary comparisons get Holm's correction${credit(dossier, "holm1979simple", "multiple tests of hypotheses")}, so one may be unresolved although its plain interval excludes zero.`,
    say`A difference reads better or worse when its interval excludes zero, and “slightly” so if the interval also lies within ${evidence.effect}, the smallest effect of interest; otherwise it reads equivalent if it lies within that, and else unresolved.`,
  ];
}

function defined({ definition }: Metric): string {
  return definition.charAt(0).toLowerCase() + definition.slice(1);
}

export function setUp(dossier: Dossier): Outline {
  const { evidence, protocol, record } = dossier;
  const { contract, metric } = evidence;
  const budget = (field: string, format: "words" | "count") => evidence.fact(["contract", "budget", field], format);
  const notes = record.request.datasets.flatMap(({ name, notes }) =>
    notes.map((note, index) => say`${index === 0 && `On reading ${name}: `}${note}`),
  );
  const guards = contract.metrics.slice(1);
  const skill = metricOfSkill(contract.metrics);
  const added = evidence.datasets.slice(contract.datasets.length).map(({ name }) => name);
  const enlarged =
    added.length > 0
      ? [say`The pilot then called for more power, which added ${series(added)}, next on that list.`]
      : [];
  const data = [say`${ref("data")} describes the data.`, say`${contract.datasetRule}`, ...enlarged, ...notes];
  const procedure = [
    ...(dossier.environment.subject ? [say`The language model under study was ${dossier.environment.subject}.`] : []),
    ...evaluatorOf(dossier),
    ...splitSentences(protocol.procedure).map((text) => say`${text}`),
    ...ownBudget(protocol),
    ...(learnsFromItems(evidence) && protocol.include !== "_repository"
      ? [say`No method learnt from more than ${budget("maxRows", "count")} ${evidence.words.items}.`]
      : []),
    contract.budget.tuning > 1
      ? say`Every arm could try ${budget("tuning", "words")} configurations per data set${contract.condition && " and level"}, its defaults among them, and kept the one with its best validation ${skill.label}.`
      : say`Every arm ran with its default settings.`,
    say`All arms were then frozen, and only then were the sealed ${evidence.words.items} scored.`,
    ...(evidence.results.exploratory
      ? [say`After a later change, they were frozen again, and what had changed was scored anew.`]
      : []),
  ];
  const measures = [
    say`The primary metric, ${named(metric)}, is ${defined(metric)}`,
    ...(skill === metric
      ? []
      : [say`A method that learns nothing would score well on it, so it must be read beside ${named(skill)}.`]),
    ...(guards.length === 0
      ? []
      : [
          say`To catch a gain that is bought at a cost elsewhere, ${series(guards.map(({ label }) => label))} ${guards.length > 1 ? "serve as guards" : "serves as a guard"}.`,
        ]),
    ...guards.map((guard) => say`${named(guard)} is ${defined(guard)}`),
  ];
  if (protocol.name === "tabular-classification" && evidence.asked.some(({ method }) => method.kind !== "recipe")) {
    measures.push(say`A method that gives no probabilities is scored as if it were certain of each prediction.`);
  }
  const entries = [
    ...paragraph("data", data, "Data."),
    ...exhibits(dataTable(evidence)),
    ...paragraph("procedure", procedure, "Procedure."),
    ...paragraph("metrics", measures, "Metrics."),
    ...paragraph("statistics", [...statistics(dossier), ...sizing(dossier)], "Statistics."),
  ];
  return { title: "Experimental set-up", entries };
}
