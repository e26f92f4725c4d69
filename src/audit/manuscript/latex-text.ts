import { fromLatex } from "../../library/formats/latex.ts";
import { withExponents } from "../numbers.ts";
import { groupAt, rewrite } from "./latex-source.ts";
import { CITATION } from "./manuscript.ts";

export const CITE = /\\(?:[a-z]*cite[a-z]*|Cite[a-z]+)\*?(?:\s*\[[^\]]*\]){0,2}\s*\{([^{}]*)\}/g;

/** Commands whose first arguments, this many, are not text. */
const HIDDEN: [count: number, names: string][] = [
  [0, "centering small footnotesize scriptsize tiny large Large normalsize bfseries itshape bf it em item noindent"],
  [0, "xspace toprule midrule bottomrule hline addlinespace makecell shortstack thead num uparrow downarrow"],
  [0, "dagger ddagger dag ddag ast star maketitle caption footnote endhead endfirsthead hdashline"],
  [1, "label includegraphics vspace hspace cellcolor rowcolor textcolor color colorbox scalebox rotatebox raisebox"],
  [1, "url href begin end phantom hphantom tnote bibliographystyle bibliography cline cmidrule usepackage Xhline"],
  [1, "documentclass author date thanks noalign hhline"],
  [2, "resizebox setlength addtolength rule fontsize"],
  [3, "definecolor specialrule"],
];
const ARGUMENTS = new Map(HIDDEN.flatMap(([count, names]) => names.split(" ").map((name) => [name, count] as const)));

/** Drops layout, citations' keys and cross-references, and keeps the line breaks. */
export function withoutLayout(source: string): string {
  const cited = rewrite(source, CITE, (_, end) => ({ text: CITATION, end }));
  const text = cited.replace(/\\(?:auto|eq|page|[cC])?ref\{[^{}\n]*\}/g, "§").replace(/(\\cmidrule)\([lr]*\)/g, "$1");
  return rewrite(text, /\\\\|\\([a-zA-Z]+)\*?/g, ([, name = ""], at) => {
    const count = ARGUMENTS.get(name);
    if (count === undefined) return undefined;
    let end = groupAt(text, at, "[")?.end ?? at;
    for (let taken = 0; taken < count; taken++) end = groupAt(text, end)?.end ?? end;
    if (name === "begin") end = groupAt(text, end, "[")?.end ?? end;
    return { text: " ", end };
  });
}

/** Plain text in which numbers stay readable: `$3{,}100 \pm 2 \times 10^{2}$` gives "3,100 ± 2e2". */
export function plain(source: string): string {
  const unwrapped = source
    .replace(/(?<!\\)\$|\\[()]/g, "")
    .replace(/\\\\/g, " ")
    .replace(/(?<=\d)(\{,\}|\\,)(?=\d{3}(?!\d))/g, ",")
    .replace(/\\[,;:! ]/g, " ")
    .replace(/\s*(?:\\times|\\cdot|×)\s*(?=10\^)/g, "×")
    .replace(/(?<=10\^)\{([-−+]?\d+)\}/g, "$1");
  const marked = withExponents(unwrapped)
    .replace(/\\pm(?![a-z])/g, "±")
    .replace(/\\(sim|approx)(?![a-z])/g, "≈")
    .replace(/(?<=\d\}?)_\{?\s*(\d*\.\d+)\}?/g, "±$1")
    .replace(/\^(\{[\s*,a-z]{0,4}\}|\*+)/g, "")
    .replace(/(?<!\\)[_^]/g, " ");
  return fromLatex(marked, "tex").replace(/\s+/g, " ").trim();
}
