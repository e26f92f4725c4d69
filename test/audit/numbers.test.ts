import { expect, test } from "bun:test";
import { plain } from "../../src/audit/manuscript/latex-text.ts";
import { numbersIn } from "../../src/audit/numbers.ts";

test.each([
  ["2.41×10^9 bytes", [2.41e9]],
  ["3 x 10^-4", [3e-4]],
  ["5.5 × 10⁻³", [5.5e-3]],
  ["1.2·10¹²", [1.2e12]],
  ["7e−2", [0.07]],
  ["a 3 × 100 grid", [3, 100]],
])("powers of ten: %s", (text, values) => {
  expect(numbersIn(text).map(({ value }) => value)).toEqual(values);
});

test.each([
  ["$3{,}100 \\pm 2 \\times 10^{2}$", "3,100 ± 2e2"],
  ["$\\mathbf{2.5}\\cdot10^{-3}$", "2.5e-3"],
  ["$3 x 10^{-4}$", "3e-4"],
  ["a rate of $10^{-4}$", "a rate of 1e-4"],
  ["max $10^3$", "max 1e3"],
])("powers of ten in LaTeX: %s", (source, text) => {
  expect(plain(source)).toBe(text);
});
