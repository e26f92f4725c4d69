import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LlamaContext, LlamaContextSequence, LlamaModel, Token } from "node-llama-cpp";
import { messageOf } from "../platform/errors.ts";
import { ChatFormat } from "./chat-format.ts";
import { type Decoded, Decoding, type Order } from "./decoding.ts";
import { FreeCores } from "./free-cores.ts";
import { serially } from "./worker.ts";

const MOST_SEQUENCES = 16;
/** The sequences share this many cells, so a longer request leaves room for fewer beside it. */
const CELLS = 16_384;
const MAX_CONTEXT = 32_768;
/** node-llama-cpp keeps one cell free, and the token that ends the reply needs another. */
const SPARE_CELLS = 2;
/** Fewer tokens are evaluated sooner than a sequence's state is copied. */
const WORTH_COPYING = 16;
/** A follow-up to a reply, which wants its state, usually arrives within this many steps. */
const GRACE_STEPS = 3;

export type Finished = { id: number } & (Decoded | { refusal: string });

interface Slot {
  sequence: LlamaContextSequence;
  decoding?: Decoding;
  /** The step at which its last reply ended. */
  freedAt: number;
}

/** Continuous batching: every step decodes one token of each request that holds a sequence, in a single pass. */
export class Batcher {
  private readonly format: ChatFormat;
  private readonly cores: FreeCores;
  private context: LlamaContext | undefined;
  private longest: number;
  private steps = 0;
  private slots: Slot[] = [];
  private waiting: Decoding[] = [];

  constructor(
    private readonly model: LlamaModel,
    private readonly threads: number,
  ) {
    this.format = new ChatFormat(model);
    this.cores = new FreeCores(threads);
    this.longest = Math.min(model.trainContextSize, MAX_CONTEXT);
  }

  async step(add: Order[], cancel: number[]): Promise<Finished[]> {
    const finished: Finished[] = [];
    for (const order of add) {
      try {
        this.waiting.push(await Decoding.of(this.model, this.format, order));
      } catch (error) {
        finished.push({ id: order.id, refusal: `The request cannot be given to this model: ${messageOf(error)}` });
      }
    }
    this.waiting = this.waiting.filter(({ id }) => !cancel.includes(id));
    for (const slot of this.busy()) if (cancel.includes(slot.decoding.id)) this.release(slot);
    const { llama } = this.model;
    llama.maxThreads = this.busy().length === 0 ? await this.cores.glance() : (this.cores.update() ?? llama.maxThreads);
    finished.push(...this.refuseTooLong());
    await this.admit();
    await this.closeGaps();
    this.steps++;
    const busy = this.busy();
    const results = await Promise.all(busy.map(({ decoding, sequence }) => decoding.advance(sequence)));
    for (const [index, slot] of busy.entries()) {
      const decoded = results[index];
      if (!decoded) continue;
      finished.push({ id: slot.decoding.id, ...decoded });
      this.release(slot);
    }
    return finished;
  }

  private busy(): Required<Slot>[] {
    return this.slots.filter((slot): slot is Required<Slot> => slot.decoding !== undefined);
  }

  private release(slot: Slot): void {
    slot.decoding = undefined;
    slot.freedAt = this.steps;
  }

  /** llama.cpp decodes only neighbouring sequences in one pass, so the last reply moves into a gap. */
  private async closeGaps(): Promise<void> {
    for (const gap of this.slots.slice(this.slots.findIndex((slot) => slot.decoding))) {
      const last = this.slots.findLast((slot) => slot.decoding);
      if (!last || last.sequence.needsCheckpoints || this.slots.indexOf(last) <= this.slots.indexOf(gap)) return;
      if (gap.decoding || this.steps - gap.freedAt < GRACE_STEPS) continue;
      await copyState(last.sequence, gap.sequence);
      gap.decoding = last.decoding;
      this.release(last);
    }
  }

  private refuseTooLong(): Finished[] {
    const most = this.longest - SPARE_CELLS;
    const refused = this.waiting.filter(({ prompt }) => prompt.length >= most);
    this.waiting = this.waiting.filter((decoding) => !refused.includes(decoding));
    return refused.map(({ id, prompt }) => ({
      id,
      refusal: `The prompt has ${prompt.length} tokens, and this model's maximum context length is ${most}.`,
    }));
  }

  private async admit(): Promise<void> {
    const started: Token[][] = [];
    for (const decoding of [...this.waiting]) {
      const cells = Math.min(this.longest, decoding.mostTokens + SPARE_CELLS);
      if (cells > (this.context?.contextSize ?? 0)) {
        if (this.busy().length === 0) await this.makeRoom(cells);
        return;
      }
      const free = this.slots.filter((one) => !one.decoding);
      if (!free[0]) return;
      const { prompt } = decoding;
      const held = (one: Slot) => shared(one.sequence.contextTokens, prompt);
      const best = (among: Slot[]) => among.reduce((a, b) => (held(b) >= held(a) + WORTH_COPYING ? b : a));
      const slot = best(free);
      // A recurrent or sliding-window state cannot be cut back to a prefix, so a copy of one is of no use.
      const donor = slot.sequence.needsCheckpoints ? slot : best([slot, ...this.slots]);
      // What another request is about to evaluate can be copied from it at the next step.
      const soon = Math.max(0, ...started.map((other) => shared(other, prompt)));
      if (!slot.sequence.needsCheckpoints && soon >= held(donor) + WORTH_COPYING) continue;
      if (donor !== slot) await copyState(donor.sequence, slot.sequence);
      await decoding.start(slot.sequence, slot.sequence.contextSize - SPARE_CELLS);
      slot.decoding = decoding;
      started.push(prompt);
      this.waiting.splice(this.waiting.indexOf(decoding), 1);
    }
  }

  /** As many sequences of at least this length as the cells, and the memory, allow. */
  private async makeRoom(cells: number): Promise<void> {
    await this.context?.dispose();
    const size = Math.min(this.longest, Math.max(CELLS / MOST_SEQUENCES, 2 ** Math.ceil(Math.log2(cells))));
    for (let sequences = Math.min(MOST_SEQUENCES, Math.ceil(CELLS / size)); ; sequences = Math.floor(sequences / 2)) {
      try {
        const contextSize = sequences > 1 ? size : { max: size };
        const context = await this.model.createContext({ contextSize, sequences, threads: this.threads });
        if (context.contextSize < size) this.longest = context.contextSize;
        sampleInTurn(context);
        this.context = context;
        this.slots = Array.from({ length: sequences }, () => ({ sequence: context.getSequence(), freedAt: 0 }));
        return;
      } catch (error) {
        if (sequences === 1) throw error;
      }
    }
  }
}

/**
 * node-llama-cpp samples a batch's sequences on several threads, and each first has llama.cpp put the logits back in
 * order, in place and with no lock. Two at once hand one sequence another's logits. No public option prevents that.
 */
export function sampleInTurn(context: LlamaContext): void {
  const native = (context as unknown as { _ctx: { sampleToken(...given: unknown[]): Promise<unknown> } })._ctx;
  const sample = native.sampleToken.bind(native);
  const inTurn = serially();
  Object.defineProperty(native, "sampleToken", { value: (...given: unknown[]) => inTurn(() => sample(...given)) });
}

function shared(a: Token[], b: Token[]): number {
  const first = a.findIndex((token, index) => token !== b[index]);
  return first < 0 ? a.length : first;
}

/** node-llama-cpp copies a state only through a file. */
async function copyState(from: LlamaContextSequence, to: LlamaContextSequence): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "research-state-"));
  try {
    await from.saveStateToFile(join(folder, "state"));
    await to.loadStateFromFile(join(folder, "state"), { acceptRisk: true });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
