import type { NodeCompiler, NodeTypstDocument } from "@myriaddreamin/typst-ts-node-compiler";
import { sum } from "../evidence/distributions.ts";
import { Failure, messageOf } from "../platform/errors.ts";
import { importNative } from "../platform/native.ts";
import { FONT, type Ruler } from "./page.ts";
import figureSource from "./templates/figure.typ" with { type: "text" };
import glyphsSource from "./templates/glyphs.typ" with { type: "text" };
import rulerSource from "./templates/ruler.typ" with { type: "text" };

/** The embedded Typst. Its sources are fixed: whatever varies reaches them as JSON, and so stays text. */
export class Typesetter {
  private constructor(private readonly compiler: NodeCompiler) {}

  static async open(): Promise<Typesetter> {
    const { NodeCompiler } = await importNative("@myriaddreamin/typst-ts-node-compiler");
    return new Typesetter(NodeCompiler.create({ workspace: "/" }));
  }

  compile(source: string, data: object): NodeTypstDocument {
    const inputs = { data: JSON.stringify({ font: FONT, ...data }) };
    const compiled = this.compiler.compile({ mainFileContent: source, inputs });
    const document = compiled.result;
    if (document) return document;
    const messages = compiled.takeError()?.shortDiagnostics.map(({ message }) => message) ?? [];
    throw new Failure(
      `Typst could not set the paper: ${messages.join("; ")}`,
      "This is a fault in research. Report it with the study's paper/document.json.",
    );
  }

  /** The values of the metadata that carry a label. */
  query<T>(document: NodeTypstDocument, label: string): T[] {
    return this.compiler.query(document, { selector: `<${label}>`, field: "value" });
  }

  /** Typst's tagging fails on some layouts. The same pages are then written with no tags, which only screen readers miss. */
  pdf(document: NodeTypstDocument): Uint8Array {
    try {
      return this.compiler.pdf(document);
    } catch (error) {
      if (!messageOf(error).includes("internal error")) throw error;
      return this.compiler.pdf(document, { pdfTags: false });
    }
  }

  /** Typst remembers every result for as long as the process lives. This keeps those used since the last call. */
  forgetEarlierPapers(): void {
    this.compiler.evictCache(2);
  }

  figurePdf(svg: string): Uint8Array {
    return this.pdf(this.compile(figureSource, { svg }));
  }

  /** The characters of `sample` that no font on this machine has. */
  missing(sample: string): string[] {
    const characters = [...new Set(sample.replace(/[ -~]/g, ""))];
    return characters.length > 0 ? this.query(this.compile(glyphsSource, { characters }), "missing") : [];
  }

  /** Knows ASCII and the characters of `sample`, and takes any other as an em wide. */
  ruler(sample: string): Ruler {
    const ascii = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
    const characters = [...new Set([...ascii, ...sample])];
    const measured = this.query<Record<string, number>>(this.compile(rulerSource, { characters }), "widths");
    const widths = new Map(characters.map((character, index) => [character, measured[index]]));
    return (text, style = "text") => sum([...text].map((character) => widths.get(character)?.[style] ?? 1));
  }
}
