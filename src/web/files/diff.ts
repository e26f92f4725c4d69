const CONTEXT = 3;
/** Beyond this many, the stretch that differs is shown as removed and added whole. */
const MOST_EDITS = 600;

/** Its numbers before and after. An added line has none before, and a removed one none after. */
export interface DiffLine {
  before: number | null;
  after: number | null;
  text: string;
}

type Edit = "keep" | "remove" | "add";

/** The changed lines with a few around them, in runs. */
export function hunksOf(old: string[], now: string[]): DiffLine[][] {
  let [before, after] = [0, 0];
  const lines = editsOf(old, now).map(
    (edit): DiffLine => ({
      text: (edit === "add" ? now[after] : old[before]) ?? "",
      before: edit === "add" ? null : ++before,
      after: edit === "remove" ? null : ++after,
    }),
  );
  const runs: [number, number][] = [];
  for (const [at, line] of lines.entries()) {
    if (line.before !== null && line.after !== null) continue;
    const last = runs.at(-1);
    if (last && at - CONTEXT <= last[1]) last[1] = at + CONTEXT + 1;
    else runs.push([Math.max(0, at - CONTEXT), at + CONTEXT + 1]);
  }
  return runs.map(([start, end]) => lines.slice(start, end));
}

function editsOf(old: string[], now: string[]): Edit[] {
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [a, b] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  const found = a.length > 0 && b.length > 0 ? shortest(a, b) : undefined;
  const middle = found ?? [...times("remove", a.length), ...times("add", b.length)];
  return [...times("keep", head), ...middle, ...times("keep", tail)];
}

/** Myers (1986). `rounds[d][i]` is how far along `a` a path gets with `d` edits, of which `i` remove. */
function shortest(a: string[], b: string[]): Edit[] | undefined {
  const rounds: Int32Array[] = [];
  const lastStep = (d: number, i: number): { edit: Edit; x: number } => {
    const [adding = -1, removing = -1] = [rounds[d - 1]?.[i], rounds[d - 1]?.[i - 1]];
    return adding > removing ? { edit: "add", x: adding } : { edit: "remove", x: removing + 1 };
  };
  const retrace = (edits: number, removals: number): Edit[] => {
    const backwards: Edit[][] = [];
    for (let [d, i] = [edits, removals]; d >= 0; d--) {
      const { edit, x } = lastStep(d, i);
      backwards.push(times("keep", (rounds[d]?.[i] ?? 0) - x), d > 0 ? [edit] : []);
      if (edit === "remove") i--;
    }
    return backwards.reverse().flat();
  };
  for (let d = 0; d <= MOST_EDITS; d++) {
    const reached = new Int32Array(d + 1);
    rounds.push(reached);
    for (let i = 0; i <= d; i++) {
      const shift = d - 2 * i;
      let { x } = lastStep(d, i);
      while (x < a.length && a[x] === b[x + shift]) x++;
      reached[i] = x;
      if (x === a.length && x + shift === b.length) return retrace(d, i);
    }
  }
  return undefined;
}

function times(edit: Edit, count: number): Edit[] {
  return new Array<Edit>(count).fill(edit);
}
