import { readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";

export const ROOT = join(import.meta.dir, "../..");

export interface Page {
  path: string;
  /** Inline code, and each line of a shell example without its comment. */
  code: string[];
  /** Relative ones only, from the top of the checkout. */
  links: { path: string; anchor?: string }[];
  anchors: string[];
  /** The Markdown of each row of a table. */
  rows: string[];
}

export function parsePage(path: string, markdown: string): Page {
  const page: Page = { path, code: [], links: [], anchors: [], rows: markdown.match(/^\|.*/gm) ?? [] };
  const link = (text: string, target: string): string => {
    const [file, anchor] = target.split("#");
    if (!/^[a-z]+:/.test(target)) page.links.push({ path: file ? normalize(join(dirname(path), file)) : path, anchor });
    return text;
  };
  Bun.markdown.render(markdown, {
    link: (text, { href }) => link(text, href),
    image: (text, { src }) => link(text, src),
    heading: (text) => void page.anchors.push(anchorOf(text, page.anchors)),
    codespan(text) {
      page.code.push(text);
      return text;
    },
    code(text, meta) {
      if (meta?.language !== "sh") return;
      const lines = text.replaceAll("\\\n", " ").split("\n");
      page.code.push(...lines.map((line) => line.replace(/(^|\s)#.*/, "")));
    },
  });
  return page;
}

/** As GitHub makes them. */
function anchorOf(heading: string, earlier: string[]): string {
  const plain = heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
  let anchor = plain;
  for (let repeat = 1; earlier.includes(anchor); repeat++) anchor = `${plain}-${repeat}`;
  return anchor;
}

export const read = (path: string): string => readFileSync(join(ROOT, path), "utf8");
export const filesLike = (pattern: string): string[] => [...new Bun.Glob(pattern).scanSync(ROOT)].sort();

/** The manual, without the example papers and the example repository. */
export const PAGES = ["README.md", ...filesLike("docs/*.md"), ...filesLike("docs/protocols/*.md")].map((path) =>
  parsePage(path, read(path)),
);
