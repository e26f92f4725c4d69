import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Contract } from "../../src/evidence/contract.ts";
import { chain, type Entry, type Event } from "../../src/evidence/ledger.ts";
import type { Trial } from "../../src/evidence/trial.ts";
import type { Context } from "../../src/platform/context.ts";
import { writeAtomic } from "../../src/platform/files.ts";
import { FILES } from "../../src/stages/artifacts.ts";
import { commitOnHead } from "../../src/store/git.ts";
import { workspaceOf } from "../../src/store/studies.ts";
import { newStudy } from "../engine/script.ts";

export const ran = (trials: Trial[]): Event[] => trials.map((trial) => ({ type: "trial", trial }));

/** A study that never runs, whose files a test writes. */
export async function writtenStudy(ctx: Context, contract?: Contract) {
  const id = await newStudy(ctx);
  const path = workspaceOf(ctx.settings.home, id);
  const write = (file: string, content: string | Uint8Array) => writeAtomic(join(path, file), content);
  let last: Entry | undefined;
  const lines = (events: Event[]): string =>
    events
      .map((event) => {
        last = chain(last, event, "2026-01-01T00:00:00.000Z");
        return `${JSON.stringify(last)}\n`;
      })
      .join("");
  const ledger = join(path, FILES.ledger);
  mkdirSync(dirname(ledger), { recursive: true });
  if (contract) write(FILES.contract, JSON.stringify(contract));
  return {
    ...{ id, path, ledger, write, lines },
    url: `/studies/${id}`,
    append: (events: Event[]) => appendFileSync(ledger, lines(events)),
    async commit(message: string, files: Record<string, string | Uint8Array>) {
      for (const [file, content] of Object.entries(files)) write(file, content);
      await commitOnHead(path, new Map(Object.entries(files).map(([file, one]) => [file, Buffer.from(one)])), message);
    },
  };
}
