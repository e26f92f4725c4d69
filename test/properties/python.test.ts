import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { literal, mergeImports, splitImports } from "../../src/lab/python-source.ts";
import { methodOfFiles } from "../../src/lab/repository-method.ts";
import { ensureLayer } from "../../src/machine/layers.ts";
import { hostPython, pythonArgv, pythonEnvironment } from "../../src/machine/python.ts";
import { assetPath } from "../../src/platform/assets.ts";
import { codeOf, pinsSeed, reads } from "../../src/stages/checks/trials/python.ts";
import { areTwins } from "../../src/stages/experiment/twins.ts";
import { testContext } from "../support/context.ts";
import { seeded } from "../support/seeded.ts";
import { withLayer } from "../support/trials.ts";
import { awkward, holds, mutated, textFrom } from "./support.ts";

/** What `expression` gives for each `source`, by Python itself and in one process. */
function byPython(expression: string, sources: string[]): unknown[] {
  const program = `import ast, json, sys; sys.path.append(sys.argv[1]); import edits
json.dump([${expression} for source in json.load(sys.stdin)], sys.stdout)`;
  const argv = pythonArgv(hostPython(), "-B", "-c", program, assetPath("protocols/_repository"));
  const { stdout, stderr } = Bun.spawnSync(argv, {
    stdin: Buffer.from(JSON.stringify(sources)),
    env: { PYTHONUTF8: "1" },
  });
  expect(stderr.toString()).toBe("");
  return JSON.parse(stdout.toString());
}

test("Python reads a parameter's value as it was given", async () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((one) => one || 0);
  const values = await fc.sample(fc.oneof(awkward, number, fc.constantFrom(true, false, null)), seeded(500));
  expect(byPython("ast.literal_eval(source)", values.map(literal))).toEqual(values);
});

test("a repository's files come out of a method as they went in", async () => {
  const content = fc.oneof(awkward, textFrom([..."'''\\\\\"\n\r\f a"], 10)).filter((one) => !one.includes("\0"));
  const all = await fc.sample(fc.record({ "a.py": content, "it's/é.txt": content }), seeded(500));
  expect(byPython("edits.edited_files(source)", all.map(methodOfFiles))).toEqual(all);
});

test("merged imports bind the names that they bound apart", async () => {
  const names = fc.uniqueArray(fc.constantFrom("a", "B", "CC", "d as e", "long".repeat(30)), { minLength: 1 });
  const statement = fc
    .tuple(fc.constantFrom("numpy", "math", "sklearn.tree"), names, fc.constantFrom("", "  # noqa"))
    .chain(([module, some, comment]) =>
      fc.constantFrom(
        `import ${module}${comment}\n`,
        `from ${module} import ${some.join(", ")}${comment}\n`,
        `from ${module} import (${comment}\n${some.map((name) => `    ${name},\n`).join("")})\n`,
      ),
    );
  const sources = await fc.sample(
    fc.array(statement).map((lines) => lines.join("")),
    seeded(200),
  );
  const bound =
    "sorted({f'{getattr(one, \"module\", 0)} {name.name} {name.asname}' for one in ast.parse(source).body for name in one.names})";
  expect(
    byPython(
      bound,
      sources.map((source) => mergeImports(splitImports(source).imports)),
    ),
  ).toEqual(byPython(bound, sources));
});

const METHOD = `"""A forest."""
SPACE = {"depth": (1, 9), "spare": (0, 1)}

def build(seed, depth=3, spare=0):
    label = "# not a comment"
    return RandomForestClassifier(max_depth=depth, random_state=7)
`;

holds(
  "no comment makes another method, or makes one read a parameter",
  fc.tuple(awkward, fc.nat(5)),
  ([words, at]) => {
    const lines = METHOD.split("\n");
    const source = lines.with(at, `${lines[at]}  # spare ${words.replace(/[\r\n]/g, "")}`).join("\n");
    const code = codeOf(source);
    expect([areTwins(source, METHOD), reads(code, "depth"), reads(code, "spare"), pinsSeed(code)]).toEqual([
      true,
      true,
      false,
      true,
    ]);
  },
  { examples: [["\u2028x", 0]] },
);

holds(
  "the checks read any broken Python",
  fc.tuple(mutated([METHOD], ['"""', "def f(", "**params"]), awkward),
  ([source, name]) => {
    const code = codeOf(source);
    expect([reads(code, name), pinsSeed(code)]).toEqual([expect.any(Boolean), expect.any(Boolean)]);
    expect(areTwins(source, source)).toBe(true);
  },
);

withLayer("frames read back, and spoilt ones are refused within their limits", async () => {
  const { python, path } = await ensureLayer(testContext());
  const { seed, numRuns } = seeded(1000);
  const argv = pythonArgv(python, join(import.meta.dir, "frame_properties.py"), `${seed}`, `${numRuns}`);
  const run = Bun.spawnSync(argv, { env: pythonEnvironment(python, [assetPath("src/lab/runtime"), path]) });
  expect(run.stderr.toString()).toBe("");
  expect(Number(run.stdout.toString())).toBeGreaterThan(numRuns / 2);
});
