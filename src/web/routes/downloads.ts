import { createReadStream, fstatSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { zipSync } from "fflate";
import { blocksOf } from "../../paper/elements.ts";
import { numberingOf } from "../../paper/numbering.ts";
import { onScreen } from "../../paper/on-screen.ts";
import { temporaryFolder } from "../../stages/exchange/crate.ts";
import { type Command, runCommand } from "../commands.ts";
import { FILE_POLICY } from "../guards/headers.ts";
import type { Visit } from "../lab.ts";
import { type App, action } from "../pages.tsx";
import { paperOf } from "../paper.ts";
import { notFound, Refusal } from "../refusal.ts";
import { type OpenStudy, studyIn } from "../workspace.ts";

const AT_ONCE = 3;
const SOURCES = {
  latex: { files: ["paper.tex", "references.bib"], figures: "pdf" },
  markdown: { files: ["paper.md"], figures: "svg" },
};

let running = 0;

export function downloadRoutes(app: App): void {
  app.get("/studies/:id/paper/figures/:anchor/image", (c) => {
    const svg = onScreen(bytesOf(studyIn(c), `figures/${c.req.param("anchor")}.svg`).toString());
    return c.body(svg, 200, { "Content-Type": "image/svg+xml", "Content-Security-Policy": FILE_POLICY });
  });
  app.get("/studies/:id/paper/pdf", (c) => {
    const study = studyIn(c);
    return c.body(bytesOf(study, "paper.pdf"), 200, attachment(study, ".pdf", "application/pdf"));
  });
  for (const [format, { files, figures }] of Object.entries(SOURCES)) {
    app.get(`/studies/:id/paper/${format}`, (c) => {
      const study = studyIn(c);
      const names = [...files, ...figuresOf(study).map((anchor) => `figures/${anchor}.${figures}`)];
      const zip = zipSync(Object.fromEntries(names.map((name) => [name, bytesOf(study, name)])), { level: 0 });
      return c.body(zip as Uint8Array<ArrayBuffer>, 200, attachment(study, `-${format}.zip`, "application/zip"));
    });
  }
  // A POST, since exporting may prepare built-in data sets and bring the home's index up to date.
  action(app, "/studies/:id/paper/crate", async (c, fields) => {
    const study = studyIn(c);
    using folder = temporaryFolder();
    const output = join(folder.path, "crate.zip");
    const flags = { output, "no-data": fields.text("no-data") !== "" };
    await runWhileAsked(c, { name: ["export"], flags, operands: [study.record.id] });
    const fd = openSync(output, "r");
    const headers = {
      ...attachment(study, ".crate.zip", "application/zip"),
      "Content-Length": `${fstatSync(fd).size}`,
    };
    return c.body(Readable.toWeb(createReadStream(output, { fd })) as unknown as ReadableStream, 200, headers);
  });
}

/** For a command whose answer is the response. It ends when the visitor leaves. */
export async function runWhileAsked<T>(c: Visit, command: Command): Promise<T> {
  if (running >= AT_ONCE)
    throw new Refusal(429, `${AT_ONCE} studies are being verified or exported already.`, "Try again in a moment.");
  running++;
  try {
    return await runCommand<T>(c.var.lab, command, { signal: AbortSignal.any([c.var.lab.signal, c.req.raw.signal]) });
  } finally {
    running--;
  }
}

function bytesOf(study: OpenStudy, name: string): Buffer<ArrayBuffer> {
  const bytes = study.withFile(`paper/${name}`, (descriptor) => readFileSync(descriptor));
  if (bytes) return bytes;
  throw notFound(
    `This study has no paper/${name}.`,
    "It is written with the paper. If it was removed, restore it with git.",
  );
}

function figuresOf(study: OpenStudy): string[] {
  const document = paperOf(study);
  if (!document) return [];
  const { exhibit } = numberingOf(document);
  return blocksOf(document).flatMap((block) => (block.kind === "figure" ? exhibit(block.id).anchor : []));
}

function attachment({ record }: OpenStudy, suffix: string, type: string): Record<string, string> {
  return {
    "Content-Type": type,
    "Content-Disposition": `attachment; filename="${record.id.replace(/[^\w.-]/g, "_")}${suffix}"`,
    "Content-Security-Policy": FILE_POLICY,
  };
}
