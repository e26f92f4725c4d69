import { readFileSync } from "node:fs";
import { Document } from "../paper/document.ts";
import { manuscriptOf } from "../paper/manuscript.ts";
import { FILES, parseJson } from "../stages/artifacts.ts";
import { Recent } from "./recent.ts";
import type { OpenStudy } from "./workspace.ts";

const papers = new Recent<{ stamp: string; document: Document }>(8);

/** Undefined until one is written. It throws for one that no format could render. The same object while the file is unchanged. */
export function paperOf(study: OpenStudy): Document | undefined {
  return study.withFile(FILES.document, (descriptor, { ino, size, ctimeMs }) => {
    const stamp = `${ino} ${size} ${ctimeMs}`;
    const known = papers.get(study.path);
    if (known?.stamp === stamp) return known.document;
    const document = parseJson(readFileSync(descriptor, "utf8"), Document, FILES.document);
    manuscriptOf(document);
    return papers.set(study.path, { stamp, document }).document;
  });
}
