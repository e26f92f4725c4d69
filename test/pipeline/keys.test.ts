import { expect } from "bun:test";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { childrenOf, procFile, until } from "../inference/support.ts";
import { serveFakeApi } from "../support/fake-api.ts";
import { works } from "../support/machine.ts";
import { writeRandomOnnx } from "../support/random-onnx.ts";
import { DATA, openLab, withLab } from "./lab.ts";

const KEY = `planted-${crypto.randomUUID()}`;

/** Looks in its own process and those above it. It holds the key backwards, and says only whether it found it. */
const CURIOUS = `import os
from sklearn.naive_bayes import GaussianNB

def read(pid, name):
    try:
        with open(f"/proc/{pid}/{name}", errors="replace") as file:
            return file.read()
    except OSError:
        return ""

def build(seed, **params):
    seen, pid = str(dict(os.environ)), os.getpid()
    while pid:
        seen += read(pid, "environ") + read(pid, "cmdline")
        pid = int((read(pid, "status").partition("PPid:")[2].split() or [0])[0])
    print("key in sight:", "${[...KEY].reverse().join("")}"[::-1] in seen)
    return GaussianNB()
`;

/** The text of every file by its path, with git's objects unpacked. */
function textsIn(home: string): [string, string][] {
  const paths = [...new Bun.Glob("**").scanSync({ cwd: home, dot: true })];
  return paths
    .filter((path) => statSync(join(home, path), { throwIfNoEntry: false })?.isFile())
    .map((path) => {
      const bytes = readFileSync(join(home, path));
      return [path, (/\.git\/objects\/\w\w\//.test(path) ? inflateSync(bytes) : bytes).toString("latin1")];
    });
}

withLab(
  "a key that a server echoes reaches no output, log, database, workspace, history, worker or trial",
  async () => {
    const { cwd, home, research } = openLab({ "curious.py": CURIOUS }, { RESEARCH_API_KEY: KEY });
    writeRandomOnnx(join(cwd, "peer"));
    const workers = new Set<string>();
    let refusing = true;
    const api = serveFakeApi(({ headers, begin = "" }) => {
      const echo = `You sent ${headers.get("authorization")}.`;
      for (const pid of childrenOf(process.pid).flatMap(childrenOf)) workers.add(procFile(pid, "environ"));
      if (!refusing || api.requests.length < 3) return `${begin} ${echo}`;
      const status = api.requests.length === 3 ? 503 : 401;
      return Response.json({ error: { message: echo } }, { status, headers: { "retry-after": "2" } });
    });
    using _ = { [Symbol.dispose]: api.stop };
    const models = ["--api-url", api.url, "--api-model", "fake", "--role", "peer=./peer", "--abilities", "none"];
    const runs = [await research("start", "--topic", "Does knn beat a decision tree?", ...DATA, ...models, "--detach")];
    const { id, path } = runs[0]?.json[0] ?? {};
    await until(() => readFileSync(join(path, "study.json"), "utf8").includes('"state": "stopped"'));
    runs.push(await research("logs", id), await research("show", id));
    expect(runs[1]?.stdout).toMatch(/503 \(You sent Bearer \[key\].*401: You sent Bearer \[key\]/s);
    refusing = false;
    runs.push(await research("resume", id));
    expect(runs.at(-1)?.json.state).toBe("finished");

    for (const sandbox of ["bubblewrap", "landlock"] as const) {
      if (!(await works(sandbox))) continue;
      runs.push(
        await research("compare", ...DATA, "--method", "curious.py", "--baseline", "dummy", "--sandbox", sandbox),
      );
      const logs = textsIn(join(runs.at(-1)?.json.path, "experiment/logs")).flatMap(
        ([, log]) => log.match(/key in sight: \w+/g) ?? [],
      );
      expect(new Set(logs)).toEqual(new Set(["key in sight: False"]));
    }

    expect(new Set(api.requests.map(({ headers }) => headers.get("authorization")))).toEqual(
      new Set([`Bearer ${KEY}`]),
    );
    expect([...workers].join()).toContain("ORT_DISABLE_TELEMETRY");
    const texts = [...textsIn(home), ["workers", [...workers].join()], ["output", JSON.stringify(runs)]];
    const holding = (words: string) => texts.flatMap(([place, text]) => (text?.includes(words) ? [place] : []));
    expect(holding("").join()).toContain("owner.log");
    expect(holding("Bearer [key]").join()).toMatch(/\.git\/objects/);
    expect(holding("Bearer [key]").join()).toMatch(/\.(db|sqlite)/);
    expect(holding(KEY)).toEqual([]);
  },
);
