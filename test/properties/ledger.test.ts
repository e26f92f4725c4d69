import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { chain, type Entry, Event, parseLedger } from "../../src/evidence/ledger.ts";
import { writeAtomic } from "../../src/platform/files.ts";
import { LEDGER_FILE, LedgerFile } from "../../src/store/ledger-file.ts";
import { trialAt } from "../evidence/study.ts";
import { temporaryFolder } from "../support/context.ts";
import { awkward, damaged, holds, mutated } from "./support.ts";

const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
const score = fc.record({ value: fc.option(finite), without: fc.array(finite, { maxLength: 3 }) });
const place = fc.record({ arm: awkward, dataset: awkward, level: awkward, seed: fc.integer() });
const event = fc
  .oneof(
    fc.record({ type: fc.constant("amendment"), change: awkward, reason: awkward }),
    fc.record({ type: fc.constant("sources"), references: fc.dictionary(awkward, awkward, { maxKeys: 3 }) }),
    fc.record({ type: fc.constant("unseal"), earlierStudies: fc.nat() }),
    fc.tuple(place, score).map(([at, one]) => ({ type: "trial", trial: trialAt(at, { accuracy: one }) })),
  )
  .map((one) => Event.parse(one));
const events = fc.array(event, { minLength: 1, maxLength: 5 });

function linesOf(all: Event[]): string[] {
  const entries: Entry[] = [];
  for (const one of all) entries.push(chain(entries.at(-1), one, "2031-03-03T10:00:00Z"));
  return entries.map((entry) => `${JSON.stringify(entry)}\n`);
}

/** The one change that a chain cannot show. */
function lostOnlyItsEnd(text: string, lines: string[]): boolean {
  return text === "" || lines.some((_, last) => [text, `${text}\n`].includes(lines.slice(0, last + 1).join("")));
}

holds("any events read back as they were chained", events, (all) => {
  const { entries, problems } = parseLedger(linesOf(all).join(""));
  expect(problems).toEqual([]);
  expect(JSON.stringify(entries.map((entry) => entry.event))).toBe(JSON.stringify(all));
});

holds(
  "any alteration is found, unless it only takes whole lines from the end",
  events.map(linesOf).chain((lines) => fc.tuple(fc.constant(lines), mutated([lines.join("")], ["0", ".0", "e0"]))),
  ([lines, text]) => expect(parseLedger(text).problems.length === 0).toBe(lostOnlyItsEnd(text, lines)),
  { runs: 300 },
);

holds(
  "so is any other choice or order of its lines",
  fc.tuple(events.map(linesOf), fc.array(fc.nat(4), { maxLength: 6 })),
  ([lines, order]) => {
    const text = order.map((at) => lines[at] ?? "").join("");
    expect(parseLedger(text).problems.length === 0).toBe(lostOnlyItsEnd(text, lines));
  },
);

const uncommitted = temporaryFolder();

holds(
  "a file that is torn at any byte keeps its whole lines, and the chain goes on",
  fc.tuple(events, fc.noBias(fc.nat()), event),
  async ([all, at, next]) => {
    const whole = Buffer.from(linesOf(all).join(""));
    const torn = whole.subarray(0, at % (whole.length + 1));
    writeAtomic(join(uncommitted, LEDGER_FILE), torn);
    (await LedgerFile.open(uncommitted)).append(next);
    const { entries, problems } = parseLedger(readFileSync(join(uncommitted, LEDGER_FILE), "utf8"));
    const kept = all.slice(0, torn.filter((byte) => byte === 10).length);
    expect(problems).toEqual([]);
    expect(JSON.stringify(entries.map((entry) => entry.event))).toBe(JSON.stringify([...kept, next]));
  },
  { runs: 30 },
);

const committed = temporaryFolder();
const stored = Buffer.from(linesOf([0, 1, 2].map((earlierStudies) => ({ type: "unseal", earlierStudies }))).join(""));
writeAtomic(join(committed, LEDGER_FILE), stored);
for (const command of ["init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm ledger"])
  Bun.spawnSync(["git", ...command.split(" ")], { cwd: committed });

holds(
  "once it is committed, every cut and every changed byte is refused, and the file is left alone",
  damaged(stored).filter((bytes) => !bytes.equals(stored)),
  async (bytes) => {
    writeAtomic(join(committed, LEDGER_FILE), bytes);
    await expect(LedgerFile.open(committed)).rejects.toThrow("is broken");
    expect(readFileSync(join(committed, LEDGER_FILE)).equals(bytes)).toBe(true);
  },
  { runs: 40, examples: [stored.subarray(0, stored.indexOf(10) + 1), Buffer.alloc(0)] },
);
