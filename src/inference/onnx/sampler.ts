/** As node-llama-cpp samples, so that a step's temperature means the same on both engines. */
const TOP_K = 40;
const TOP_P = 0.95;

interface Candidate {
  token: number;
  logit: number;
}

/** Seeded, and greedy at temperature 0. */
export class Sampler {
  constructor(
    private readonly temperature: number,
    private state: number,
  ) {}

  /** Undefined if no token is allowed. Only a token that is likely enough is asked about. */
  pick(logits: Float32Array, allowed: (token: number) => boolean): number | undefined {
    const best = likeliest(logits, this.temperature > 0 ? TOP_K : 1, allowed);
    const [first] = best;
    if (!first || best.length === 1) return first?.token;
    let total = 0;
    const sums = best.map(({ logit }) => {
      total += Math.exp((logit - first.logit) / this.temperature);
      return total;
    });
    const drawn = this.random() * (sums.find((sum) => sum >= TOP_P * total) ?? total);
    return (best[sums.findIndex((sum) => sum > drawn)] ?? first).token;
  }

  /** A counter through MurmurHash3's finaliser, so that neighbouring seeds give unrelated draws. */
  private random(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
}

function likeliest(logits: Float32Array, count: number, allowed: (token: number) => boolean): Candidate[] {
  const best: Candidate[] = [];
  let floor = Number.NEGATIVE_INFINITY;
  for (let token = 0; token < logits.length; token++) {
    const logit = logits[token] as number;
    if (!(logit > floor && allowed(token))) continue;
    best.splice(best.findLastIndex((one) => one.logit >= logit) + 1, 0, { token, logit });
    best.length = Math.min(best.length, count);
    floor = best[count - 1]?.logit ?? floor;
  }
  return best;
}

/** Makes the tokens less likely, in place. */
export function penalise(logits: Float32Array, tokens: number[], penalty: number): void {
  for (const token of new Set(tokens)) {
    const logit = logits[token] as number;
    logits[token] = logit > 0 ? logit / penalty : logit * penalty;
  }
}
