import { closeSync, fstatSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { analyse } from "../evidence/analyse.ts";
import { Contract } from "../evidence/contract.ts";
import { Entry, type Event } from "../evidence/ledger.ts";
import type { Results } from "../evidence/results.ts";
import type { Trial } from "../evidence/trial.ts";
import { FILES, parseJson } from "../stages/artifacts.ts";
import { bytesAt } from "./bytes.ts";
import { Recent } from "./recent.ts";
import { type OpenStudy, openInside } from "./workspace.ts";

const STUDIES = 4;
const CHUNK_BYTES = 128 * 1024;

/** What a ledger held at one moment. It never changes. Its chain is not checked here: `verify` does that. */
export interface Ledger {
  /** Changes with the content, and can key a cache of what is derived from it. */
  version: string;
  events: Event[];
  /** As recorded. One that failed and was run again is here twice. */
  trials: Trial[];
  /** The last record of each. */
  byKey: ReadonlyMap<string, Trial>;
  /** The numbers of the lines that are no entries. */
  damaged: number[];
}

interface Progress {
  ledger: Ledger;
  file: { ino: number; size: number; ctimeMs: number };
  /** Up to the end of the last whole line. */
  offset: number;
  lines: number;
  /** The bytes before `offset`. They end in a hash of all that came before. */
  tail: Buffer;
}

const EMPTY: Ledger = { version: "empty", events: [], trials: [], byKey: new Map(), damaged: [] };
const readings = new Recent<Promise<Progress | undefined>>(STUDIES);
const contracts = new Recent<{ text: string; contract: Contract }>(STUDIES);
const analysed = new WeakMap<Ledger, { contract: Contract; results: Results }>();
let versions = 0;

/** Empty before there is one. Only what was appended since the last call is parsed. */
export async function ledgerOf(study: OpenStudy): Promise<Ledger> {
  const before = readings.get(study.path)?.catch(() => undefined) ?? Promise.resolve(undefined);
  const reading = before.then((progress) => catchUp(study.path, progress));
  return (await readings.set(study.path, reading))?.ledger ?? EMPTY;
}

export function contractOf(study: OpenStudy): Contract | undefined {
  const text = study.read(FILES.contract);
  if (text === undefined) return undefined;
  const known = contracts.get(study.path);
  if (known?.text === text) return known.contract;
  return contracts.set(study.path, { text, contract: parseJson(text, Contract, FILES.contract) }).contract;
}

/** Undefined until the arms are frozen. While trials are still to come, parts of `results` are null, and the rest may change. */
export async function resultsOf(study: OpenStudy): Promise<{ contract: Contract; results: Results } | undefined> {
  const [ledger, contract] = [await ledgerOf(study), contractOf(study)];
  if (!contract) return undefined;
  if (analysed.get(ledger)?.contract !== contract && ledger.events.some(({ type }) => type === "freeze"))
    analysed.set(ledger, { contract, results: analyse(contract, ledger.events) });
  return analysed.get(ledger);
}

async function catchUp(workspace: string, before: Progress | undefined): Promise<Progress | undefined> {
  const descriptor = openInside(workspace, FILES.ledger);
  if (descriptor === undefined) return undefined;
  try {
    const { ino, size, ctimeMs } = fstatSync(descriptor);
    const file = { ino, size, ctimeMs };
    if (before?.file.ino === ino && before.file.size === size && before.file.ctimeMs === ctimeMs) return before;
    const grown =
      before?.file.ino === ino &&
      before.file.size < size &&
      bytesAt(descriptor, before.offset - before.tail.length, before.tail.length).equals(before.tail);
    const start = grown ? before : { ledger: EMPTY, offset: 0, lines: 0, tail: Buffer.alloc(0) };
    return await readOn(descriptor, { ...start, file });
  } finally {
    closeSync(descriptor);
  }
}

async function readOn(descriptor: number, start: Progress): Promise<Progress> {
  let { offset, lines, tail } = start;
  const [events, damaged] = [[...start.ledger.events], [...start.ledger.damaged]];
  for (let length = CHUNK_BYTES; offset < start.file.size; await setImmediate()) {
    const chunk = bytesAt(descriptor, offset, Math.min(length, start.file.size - offset));
    const end = chunk.lastIndexOf("\n") + 1;
    if (end === 0 && chunk.length < length) break;
    length = end === 0 ? length * 2 : CHUNK_BYTES;
    if (end === 0) continue;
    for (const line of chunk.toString("utf8", 0, end - 1).split("\n")) {
      const event = eventOf(line);
      lines++;
      if (event) events.push(event);
      else damaged.push(lines);
    }
    offset += end;
    tail = Buffer.from(chunk.subarray(Math.max(0, end - 100), end));
  }
  if (offset === start.offset) return start;
  const trials = events.filter((event) => event.type === "trial").map(({ trial }) => trial);
  const byKey = new Map<string, Trial>();
  for (const trial of trials) byKey.set(trial.key, trial);
  return { ...start, offset, lines, tail, ledger: { version: String(++versions), events, trials, byKey, damaged } };
}

function eventOf(line: string): Event | undefined {
  try {
    return Entry.safeParse(JSON.parse(line)).data?.event;
  } catch {
    return undefined;
  }
}
