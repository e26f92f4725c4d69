import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { bibtexNames } from "../../src/library/formats/bibtex-names.ts";
import { yearIn } from "../../src/library/formats/entry.ts";
import { arxivIn, bareArxiv, bareDoi, doiIn } from "../../src/library/formats/identifiers.ts";
import { texText } from "../../src/library/formats/plain.ts";
import { nameList, personName, plainText } from "../../src/library/formats/text.ts";
import { seeded } from "../support/seeded.ts";

const tex = String.raw;

test.each([
  [tex`Mat{\'e}rn and Mart\'in in \v{Z}ilina`, "Matérn and Martín in Žilina"],
  [tex`An $\mathcal{O}(1/\sqrt{T})$ rate in $\mathbb{R}^d$`, "An O(1/√T) rate in ℝ^d"],
  [tex`$\frac{a+b}{2} \le x^{2} \cdot n^{1/3}$`, "(a+b)/2 ≤ x² · n^(1/3)"],
  [tex`$O(n\log n)$ and \(\epsilon\)-nets`, "O(n log n) and ε-nets"],
  [tex`The K\L inequality, \emph{again}`, "The KŁ inequality, again"],
  [tex`\textdollar\textbackslashell\_2\textdollar and \emphk-means`, "ℓ₂ and k-means"],
  ["CO<sub>2</sub> in <i>E. sample</i> &amp;amp; &#x3b1;", "CO₂ in E. sample & α"],
  ["<jats:title>Abstract</jats:title><jats:p>One.</jats:p><jats:p>Two.</jats:p>", "One. Two."],
  ["E\u0301tude\n  of e\ufb03cient\u001b tools", "Étude of efficient tools"],
])("%s is made plain", (text, plain) => expect(plainText(text)).toBe(plain));

test.each([
  "From $5 to $10, or 50% off",
  "US$ 5 against US$ 10",
  "The <unk> token when n < k and k > 2",
  "The mean <p> of R&D",
  "Labels in {0, 1} -- for ~5 snake_case runs",
  tex`Files in C:\Users\sample`,
])("%s is left alone", (text) => expect(plainText(text)).toBe(text));

test.each([
  [tex`{The {GPU}: 100% of it -- or~more}`, "The GPU: 100% of it – or more"],
  [tex`Gau\ss ian {\em fits} \& {\noopsort{a}}\textsc{Trees}`, "Gaußian fits & Trees"],
  [tex`{\textdollar}{\textbackslash}ell{\_}\{1\}{\textdollar} norms`, "ℓ₁ norms"],
  [tex`{\textless}i{\textgreater}Sample{\textless}/i{\textgreater} {\&}amp; co`, "Sample & co"],
  [tex`A \$5 fix, for x < y`, "A $5 fix, for x < y"],
  [tex`See \href{https://example.org}{this} or \url{https://example.org/~a_b}`, "See this or https://example.org/~a_b"],
])("the BibTeX %s is made plain", (text, plain) => expect(texText(text)).toBe(plain));

test("any text becomes one line, however it is nested or cut", async () => {
  const parts = [
    "\\",
    "{",
    "}",
    "$",
    "^",
    "_",
    "'",
    "frac",
    "sqrt",
    "emph",
    "(",
    "<i>",
    "</i>",
    "&#10;",
    "\n",
    " ",
    "a",
  ];
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...parts), maxLength: 30 }), (text) => {
      for (const plain of [plainText(text), texText(text)]) expect(plain).not.toMatch(/\n| {2}|^ | $/);
    }),
    seeded(2000),
  );
  expect(texText(`${"{".repeat(20_000)}deep${"}".repeat(20_000)}`)).toContain("deep");
});

test.each([
  ["Sample, Ada", "Ada Sample"],
  ["Ada van der Sample", "van der Sample, Ada"],
  ["Ada De la Sample", "De la Sample, Ada"],
  ["Ruiz Sample, Ana Maria", "Ruiz Sample, Ana Maria"],
  ["Carl Mock Jr", "Mock Jr, Carl"],
  ["Carl Mock, Jr.", "Mock Jr., Carl"],
  ["Mock, Carl, III", "Mock III, Carl"],
  ["Mock, IV", "IV Mock"],
  ["Sample Tools, Inc.", "Sample Tools Inc."],
  ["Institute de Sample", "Institute de Sample"],
  ["et al.", "others"],
])("the name %s", (name, held) => expect(personName(name)).toBe(held));

test.each([
  "Sample, A.; Mock, B.; ",
  "A. Sample, B. Mock",
  "A. Sample, and B. Mock",
  "Sample, A. and Mock, B.",
  "Sample, A., Mock, B.",
  "Sample, A., & Mock, B.",
])("%s is two people", (field) => expect(nameList(field)).toEqual(["A. Sample", "B. Mock"]));

test.each([
  [tex`Fran\c cois de la Mock AND {\"O}zge~Sample and others`, ["de la Mock, François", "Özge Sample", "others"]],
  ["Ada {Ruiz Sample} and {Sample and Sons, Ltd}", ["Ruiz Sample, Ada", "Sample and Sons Ltd"]],
  ["Mock, Jr., Carl and Sample, Bo, III", ["Mock Jr., Carl", "Sample III, Bo"]],
  ["Ada Sample; Bo Example", ["Ada Sample", "Bo Example"]],
  ["family=Mock, given=Ada, prefix=van, useprefix=true", ["van Mock, Ada"]],
  ["Ada Sample, Bo Example, Carl Mock et al.", ["Ada Sample", "Bo Example", "Carl Mock", "others"]],
])("the BibTeX names %s", (field, names) => expect(bibtexNames(field)).toEqual(names));

test("identifiers are made bare", () => {
  expect(bareDoi("https://dx.doi.org/10.5555/a%2Fb(1).")).toBe("10.5555/a/b(1)");
  expect(doiIn("https://example.org/doi/abs/10.5555/a.1?from=list")).toBe("10.5555/a.1");
  expect(doiIn("https://example.org/files/10.5555/a.1")).toBeUndefined();
  expect(bareArxiv("arXiv:math.GT/0301001v3")).toBe("math/0301001");
  for (const text of [
    "https://arxiv.org/pdf/2101.00001v2.pdf",
    "arXiv preprint arXiv:2101.00001",
    "CoRR abs/2101.00001",
  ])
    expect(arxivIn(text)).toBe("2101.00001");
  expect(arxivIn("Report 2101.00001")).toBeUndefined();
});

test("a year is found in any order, and never guessed from two digits", () => {
  for (const date of ["2019", "17/05/2019", "2019-05-17", "20190517", "May 2019", "2,019", "2019.0"])
    expect(yearIn(date)).toBe(2019);
  expect(yearIn("17/05/19")).toBeUndefined();
});
