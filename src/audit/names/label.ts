import type { Catalogue } from "../results/catalogue.ts";
import type { Quantity } from "../results/quantity.ts";
import type { Name } from "./lexicon.ts";
import { isGeneric, isGrammar, isNumeral, type Word, wordsOf } from "./words.ts";

/** How well a label names a quantity. */
export interface Fit {
  /** A bit for each word of the label that the quantity has. */
  mask: number;
  /** Their share of the label. */
  cover: number;
  /** How nearly the label and one step of the path are the same. */
  likeness: number;
  /** The quantity's words that the label accounts for. */
  explained: Set<string>;
}

const MOST_WORDS = 30;
const SLIGHT = 0.1;
const BRACKETED = 0.3;
const NO_FIT: Fit = { mask: 0, cover: 0, likeness: 0, explained: new Set() };

/** A heading or a caption, looked up among the names of results. */
export class Label {
  /** "Value" and "Ours" name nothing. */
  readonly vague: boolean;
  private readonly words: Word[];
  private readonly weights: number[];
  private readonly total: number;
  private readonly hits = new Map<Name, { mask: number; explained: Set<string> }>();
  private readonly fits = new Map<Quantity, Fit>();
  private masks?: Uint32Array;

  constructor(
    readonly text: string,
    private readonly catalogue: Catalogue,
  ) {
    this.words = wordsOf(text).slice(0, MOST_WORDS);
    const alone = this.words.filter((word) => !isGeneric(word)).length === 1;
    this.weights = this.words.map((word) => {
      if (isGeneric(word) || (word.root === "our" && !alone))
        return isGrammar(word) && this.words.length > 2 ? 0 : SLIGHT;
      return /\([^)]*$/.test(text.slice(0, word.start)) ? BRACKETED : 1;
    });
    // "Model A" and "Score" have nothing better to go by.
    const plain = this.weights.every((weight) => weight < 1);
    if (plain)
      this.weights = this.words.map(({ text }, at) =>
        text.length === 1 && this.words[at]?.capital ? 1 : (this.weights[at] ?? 0),
      );
    this.total = this.weights.reduce((sum, weight) => sum + weight, 0);
    this.vague = this.total < 0.5;
    for (const { name, words, from, to } of catalogue.lexicon.mentions(this.words, "label")) {
      const hit = this.hits.get(name) ?? { mask: 0, explained: new Set<string>() };
      hit.mask |= (1 << to) - (1 << from);
      for (const { root } of words) hit.explained.add(root);
      this.hits.set(name, hit);
    }
  }

  fit(quantity: Quantity): Fit {
    const known = this.fits.get(quantity);
    if (known) return known;
    let fit = NO_FIT;
    for (const name of [...quantity.names, ...quantity.asides]) {
      const hit = this.hits.get(name);
      if (!hit) continue;
      const share = (name.telling.filter((word) => hit.explained.has(word)).length + 1) / (name.telling.length + 1);
      const mask = fit.mask | hit.mask;
      const likeness = Math.max(fit.likeness, this.coverOf(hit.mask) * share);
      fit = {
        mask,
        cover: this.coverOf(mask),
        likeness,
        explained: fit.mask ? fit.explained.union(hit.explained) : hit.explained,
      };
    }
    this.fits.set(quantity, fit);
    return fit;
  }

  /** The cover that some of a quantity's names give. */
  coverIn(names: Name[]): number {
    return this.coverOf(names.reduce((mask, name) => mask | (this.hits.get(name)?.mask ?? 0), 0));
  }

  /** Whether the mask holds a word that matters. */
  tells(mask: number): boolean {
    return this.weights.some((weight, at) => mask & (1 << at) && weight >= BRACKETED);
  }

  /** Whether it leaves out a number, as the path of ResNet-18 does for "ResNet-50". */
  lacksNumeral(mask: number): boolean {
    return this.words.some((word, at) => isNumeral(word) && this.weights[at] === 1 && !(mask & (1 << at)));
  }

  /** Adds its cover of each of the catalogue's whole quantities. */
  addCovers(sums: Float32Array, weight: number): void {
    if (!this.masks) {
      this.masks = new Uint32Array(sums.length);
      for (const [name, { mask }] of this.hits) {
        for (const index of this.catalogue.byName.get(name) ?? []) this.masks[index] = (this.masks[index] ?? 0) | mask;
      }
    }
    let [last, cover] = [0, 0];
    for (let index = 0; index < sums.length; index++) {
      const mask = this.masks[index] ?? 0;
      if (mask === 0) continue;
      if (mask !== last) [last, cover] = [mask, weight * this.coverOf(mask)];
      sums[index] = (sums[index] ?? 0) + cover;
    }
  }

  private coverOf(mask: number): number {
    return this.weights.reduce((sum, weight, at) => (mask & (1 << at) ? sum + weight : sum), 0) / (this.total || 1);
  }
}
