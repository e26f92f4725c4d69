import { readFileSync } from "node:fs";
import { z } from "zod";
import { assetPath } from "../platform/assets.ts";
import { sha256 } from "../platform/hash.ts";
import { Work } from "./work.ts";

const Line = Work.omit({ abstract: true, summary: true }).extend({
  version: z.literal(1),
  topic: z.string().min(1),
  passage: z.object({ text: z.string().min(1), kind: z.literal("model-summary") }),
  /** Where its title, authors, year and venue were checked. */
  confirmedBy: z.string().min(1),
});

export interface Starter {
  hash: string;
  works: Work[];
}

/** The works that ship with the product. */
export function readStarter(): Starter {
  const files = [...new Bun.Glob("*.jsonl").scanSync({ cwd: assetPath("library"), absolute: true })].sort();
  const text = files.map((file) => `${readFileSync(file, "utf8").trimEnd()}\n`).join("");
  return {
    hash: sha256(text),
    // Every opening of the library asks for the hash, and few for the works.
    get works() {
      return text.trimEnd().split("\n").map(readLine);
    },
  };
}

function readLine(line: string): Work {
  const { version, topic, confirmedBy, passage, ...facts } = Line.parse(JSON.parse(line));
  return { ...facts, summary: passage.text };
}
