import type { Contract } from "../../evidence/contract.ts";
import type { Verdict } from "../../evidence/results.ts";
import type { Document, Sentence } from "../../paper/document.ts";
import { sha256 } from "../../platform/hash.ts";
import { any, HEDGE, NEGATION, NUMBER_WORDS, overlap, SCORE, sharedWords, splitSentences } from "../prose/rules.ts";
import { supportsIn } from "../review/mentions.ts";
import { plainText, say } from "../writing/sentence.ts";
import { type Raised, raise, type Weight } from "./raise.ts";

/** A sentence that the harness did not compose. */
export interface Written {
  text: string;
  author: Sentence["author"];
  section: string;
  /** For an account of another work, the passages that it rests on. */
  passages: string[];
}

const SUPERIOR = any("significant(ly)?, outperform\\w*, beats?, superior, surpass\\w*, proves?n?");
const PRIORITY =
  any(`state.of.the.art, sota, unprecedented, ground.?breaking, novel (method|approach|algorithm|technique|study),
  for the first time, first (ever|to \\w+), (the|a) first (\\w+ )?(study|work|paper|method|approach|comparison|demonstration|evidence)`);
const GAIN = any("improv\\w+, gain\\w*, better, worse, rais\\w+, reduc\\w+, cuts?, points?");
const PERCENT = /\d\s*(%|per ?cent|points?\b)|\b0\.\d/i;
const STOCK =
  any(`(plays?|playing) an? \\w+ role, (important|interesting|exciting|promising|active) (topic|area|field|direction|avenue|problem),
  (great|paramount|utmost) importance, in recent years, (more|further|future) (research|work) is (needed|required), sheds? (new )?light,
  paves? the way, valuable insights?, it is (important|worth) (to note|noting), rapidly (evolving|growing), in today's`);
const TYPED_CITATION = /\bet al\b|\(\p{Lu}[\p{L} &-]+,? (19|20)\d\d\)|\p{Lu}\p{L}+ \((19|20)\d\d\)|\[\d+(, ?\d+)*\]/u;
const COMPARISON = any("outperform\\w*, beat\\w*, better, worse, superior, inferior, best, worst, significant\\w*");

const SAME = 0.8;
const LEAST_SUPPORT = 0.4;

/** Every sentence by a model or a person in the body, but for the specifications of free code, which must stay whole. */
export function freeProse({ sections }: Document, { arms }: Contract): Written[] {
  const specified = arms.flatMap(({ method }) => (method.kind === "code" ? splitSentences(method.description) : []));
  const all = sections.flatMap(({ title, blocks }) =>
    blocks.flatMap((block) => {
      let passages: string[] = [];
      return (block.kind === "paragraph" ? block.sentences : []).map((sentence): Written => {
        const own = supportsIn(sentence).map(({ passage }) => passage.text);
        if (own.length > 0) passages = own;
        const text = plainText([sentence]).replace(/\s+/g, " ");
        return { text, author: sentence.author, section: title, passages: sentence.author === "model" ? passages : [] };
      });
    }),
  );
  // What the harness composes under these titles quotes people, and is no part of the argument.
  const argued = all.filter(({ section }) => ["Introduction", "Related work", "Discussion"].includes(section));
  return argued.filter(({ author, text }) => author !== "harness" && !specified.includes(text));
}

function overstatement(
  { text, section }: Pick<Written, "text" | "section">,
  verdict: Verdict | null,
): string | undefined {
  const word = PRIORITY.exec(text) ?? (verdict === "supported" || HEDGE.test(text) ? null : SUPERIOR.exec(text));
  if (word) return `says “${word[0]}”, which the study has not shown`;
  // An introduction may say how common errors are in the field. A discussion is about this study's.
  const ofResult = SCORE.test(text) && (section === "Discussion" || GAIN.test(text));
  const counted = ofResult && (NUMBER_WORDS.test(text) || PERCENT.test(text));
  return counted ? "puts a size on a result, which only the ledger may do" : undefined;
}

function unsupported({ text, passages }: Pick<Written, "text" | "passages">): boolean {
  const source = passages.join(" ");
  const said = text.replace(/^(The authors|\p{Lu}\S*( et al\.| and \p{Lu}\S*)?) /u, "");
  const invents = [COMPARISON, NEGATION].some((kind) => kind.test(said) && !kind.test(source));
  return invents || overlap(said, source) < LEAST_SUPPORT;
}

/** Stock phrases, with next to nothing of this study in them. */
function isEmpty(text: string, { question }: Contract): boolean {
  return STOCK.test(text) && sharedWords(text, `${question.topic} ${question.sentence}`) < 2;
}

function faultOf(
  one: Written,
  earlier: Written[],
  contract: Contract,
  verdict: Verdict | null,
): [string, Weight, string] | undefined {
  const { text, passages, author } = one;
  if (passages.length > 0)
    return unsupported(one)
      ? ["unsupported-citation", "serious", "says what the passage that it cites does not"]
      : undefined;
  const overstated = overstatement(one, verdict);
  if (overstated) return ["overstated", "serious", overstated];
  if (author === "person" && TYPED_CITATION.test(text))
    return ["unchecked-citation", "minor", "cites a work in a way that the library cannot check"];
  if (earlier.some((other) => overlap(text, other.text) > SAME && overlap(other.text, text) > SAME))
    return ["repeated-prose", "minor", "repeats an earlier one"];
  return isEmpty(text, contract) ? ["empty-prose", "minor", "says nothing about this study"] : undefined;
}

/** A second look at the prose, as it stands in the paper and beside the verdict. It covers a person's sentences too. */
export function checkProse(document: Document, contract: Contract, verdict: Verdict | null): Raised[] {
  const prose = freeProse(document, contract);
  return prose.flatMap((one, index) => {
    const fault = faultOf(one, prose.slice(0, index), contract, verdict);
    if (!fault) return [];
    const [check, weight, what] = fault;
    const sentence = say`A sentence by ${one.author === "model" ? "the model" : "a person"} in the ${one.section.toLowerCase()} ${what}.`;
    const about = { quote: one.text, evidence: { file: "paper/paper.md" } };
    return [raise(`${check}:${sha256(one.text).slice(0, 8)}`, "writing", weight, sentence, about)];
  });
}
