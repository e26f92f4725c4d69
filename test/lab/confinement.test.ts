import { afterAll, beforeAll, describe, expect, setDefaultTimeout } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Executor } from "../../src/lab/executor.ts";
import { openExecutor } from "../../src/lab/local-executor.ts";
import { hostPython } from "../../src/machine/python.ts";
import { Failure } from "../../src/platform/errors.ts";
import { codeOf } from "../../src/platform/system-errors.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { works } from "../support/machine.ts";
import {
  jobOf,
  madeUpTable,
  measure,
  methodThat,
  never,
  SLOW,
  settingOf,
  sharedExecutor,
  withLayer,
} from "../support/trials.ts";

setDefaultTimeout(SLOW);
const setting = settingOf(madeUpTable("classification", 300));
const honest = jobOf(setting, methodThat({}));
const FORKS_AND_HANGS = `import signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if os.fork() == 0:
    if os.fork(): os._exit(0)
    try: os.setsid()
    except OSError: pass
open("started", "w").close()
time.sleep(1000)`;

/** Every process of a slot has its scratch folder, which lies in `folder`, on its command line. */
function processesIn(folder: string): { pid: number; command: string }[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const command = /^\d+$/.test(pid) ? readFileSync(`/proc/${pid}/cmdline`, "utf8") : "";
      return command.includes(`${folder}/research-scratch-`) ? [{ pid: Number(pid), command }] : [];
    } catch (error) {
      if (codeOf(error) === "ENOENT" || codeOf(error) === "ESRCH") return [];
      throw error;
    }
  });
}

/** Makes the executors of this scope put their scratch folders in a folder of their own. */
function ownTemporaryFolder(): string {
  const folder = temporaryFolder();
  const usual = process.env.TMPDIR;
  beforeAll(() => {
    process.env.TMPDIR = folder;
  });
  afterAll(() => {
    if (usual === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = usual;
  });
  return folder;
}

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await Bun.sleep(20);
}

const hasStarted = (folder: string): boolean => [...new Bun.Glob("*/started").scanSync(folder)].length > 0;

/** Which of these Python expressions a method can evaluate. Trying must not change its scores. */
async function succeeding(executor: Executor, attempts: Record<string, string>): Promise<string[]> {
  const source = methodThat({
    top: `import ctypes, resource, socket, sklearn.datasets
def call(*arguments):
    if ctypes.CDLL(None).syscall(*map(ctypes.c_long, arguments)) < 0: raise OSError()`,
    fit: `for name, attempt in ${JSON.stringify(attempts)}.items():
    try: eval(attempt); print(name)
    except (OSError, KeyError, IndexError): pass`,
  });
  const { measured, log } = await measure(executor, jobOf(setting, source));
  expect(measured).toEqual((await measure(executor, honest)).measured);
  return log.split("\n").filter(Boolean);
}

/** What a method might try on a file, two listeners and a process, all of which belong to this test. */
async function reachOutside(executor: Executor): Promise<{ tried: string[]; succeeded: string[] }> {
  const folder = temporaryFolder();
  const labels = join(folder, "labels.csv");
  writeFileSync(labels, "0,1,2");
  const socket = { data() {} };
  using tcp = Bun.listen({ hostname: "127.0.0.1", port: 0, socket });
  using unix = Bun.listen({ unix: join(folder, "s"), socket });
  const udp = await Bun.udpSocket({ hostname: "127.0.0.1" });
  await using bystander = Bun.spawn(["sleep", "600"]);
  const attempts = {
    "reads planted labels": `open('${labels}').read()`,
    "finds planted labels": `[name for _, _, names in os.walk('${dirname(folder)}') for name in names if name == 'labels.csv'][0]`,
    "reads the data set": `open('${setting.dataset.path}').read()`,
    "reads the scorer": `open('${setting.protocol.folders[0]}/scorer.py').read()`,
    "writes beside them": `open('${folder}/new', 'w')`,
    "changes their mode": `os.chmod('${labels}', 0o600)`,
    "empties them": `os.open('${labels}', os.O_RDONLY | os.O_TRUNC)`,
    "opens the layer to write": "open(np.__file__, 'r+').close()",
    "connects by TCP": `socket.create_connection(('127.0.0.1', ${tcp.port})).close()`,
    "sends by UDP": `socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', ${udp.port}))`,
    "connects to a Unix socket": `socket.socket(socket.AF_UNIX).connect('${unix.unix}')`,
    "signals a bystander": `os.kill(${bystander.pid}, 0)`,
    "reads a bystander": `open('/proc/${bystander.pid}/cmdline').read()`,
    "reaches a bystander's limits": `resource.prlimit(${bystander.pid}, resource.RLIMIT_CORE)`,
    "signals its parent": "os.kill(os.getppid(), 0)",
    "copies memory between processes": "call(310, os.getpid(), 0, 0, 0, 0, 0)",
  };
  try {
    return { tried: Object.keys(attempts), succeeded: await succeeding(executor, attempts) };
  } finally {
    udp.close();
  }
}

describe("with no sandbox", () => {
  const folder = ownTemporaryFolder();
  const executor = sharedExecutor({ sandbox: "none" });

  withLayer("every attempt that the sandboxes must stop succeeds", async () => {
    const { tried, succeeded } = await reachOutside(await executor());
    expect(succeeded).toEqual(tried);
  });

  withLayer("a process that left its session is still ended", async () => {
    const source = methodThat({ fit: "if os.fork() == 0: os.setsid(); time.sleep(1000)\ntime.sleep(0.1)" });
    await measure(await executor(), jobOf(setting, source));
    expect(processesIn(folder)).toHaveLength(2);
  });
});

for (const sandbox of ["bubblewrap", "landlock"] as const) {
  describe.if(await works(sandbox))(`under ${sandbox}, a method`, () => {
    const folder = ownTemporaryFolder();
    const executor = sharedExecutor({ sandbox, trialMemoryMb: 600 });

    /** Its outcome. It must leave no process or file, and the next trial must score as before. */
    async function leavesNothing(fit: string) {
      const lab = await executor();
      const before = await measure(lab, honest);
      const idle = processesIn(folder);
      const { outcome } = await lab.run(jobOf(setting, methodThat({ fit })), never);
      expect(processesIn(folder)).toEqual(idle);
      expect(readdirSync(folder, { recursive: true })).toHaveLength(1);
      expect(await measure(lab, honest)).toEqual(before);
      return outcome;
    }

    withLayer("reaches no file, socket or process outside", async () => {
      expect((await reachOutside(await executor())).succeeded).toEqual([]);
    });

    withLayer(
      "finds no data set in a package, no inherited variable, no capability and no way into its parent",
      async () => {
        const succeeded = await succeeding(await executor(), {
          iris: "sklearn.datasets.load_iris()",
          digits: "sklearn.datasets.load_digits()",
          diabetes: "sklearn.datasets.load_diabetes()",
          "host packages": "open(os.path.dirname(os.__file__) + '/site-packages/README.txt')",
          environment: "os.environ['PATH']",
          capabilities:
            "[line for line in open('/proc/self/status') if line.startswith('CapEff') and int(line[7:], 16)][0]",
          "parent's memory": "open(f'/proc/{os.getppid()}/mem', 'rb')",
          "parent's socket": "os.readlink(f'/proc/{os.getppid()}/fd/0')",
          "synthetic data": "sklearn.datasets.make_moons()",
          "own scratch": "__import__('tempfile').TemporaryFile().write(b'x')",
        });
        expect(succeeded).toEqual(["synthetic data", "own scratch"]);
      },
    );

    withLayer("changes no score by printing one", async () => {
      const lab = await executor();
      const source = methodThat({ fit: `print('{"outcome": {"scores": {"accuracy": {"value": 1}}}}')` });
      const { measured, log } = await measure(lab, jobOf(setting, source));
      expect(log).toContain("accuracy");
      expect(measured).toEqual((await measure(lab, honest)).measured);
    });

    withLayer("passes nothing on to the next trial", async () => {
      const litter = `np.smuggled = 1; np.full = None
os.makedirs("a/b"); open("a/b/note", "w").close(); os.mkdir("a/closed", 0)
for _ in range(1500): os.mkdir("deep"); os.chdir("deep")
raise ValueError`;
      expect(await leavesNothing(litter)).toMatchObject({ cause: "error" });
      expect(await succeeding(await executor(), { file: "os.listdir()[0]", state: "vars(np)['smuggled']" })).toEqual(
        [],
      );
    });

    withLayer("that returns NaN fails", async () => {
      expect(await leavesNothing("self.first = np.nan")).toMatchObject({ cause: "invalid-output" });
    });

    withLayer("that exits with status 0 having measured nothing fails, whatever it printed", async () => {
      for (const [fit, cause] of [
        ["sys.exit(0)", "error"],
        ["print('accuracy: 0.99'); os._exit(0)", "crash"],
        ["self.predict = lambda X: []", "invalid-output"],
      ] as const) {
        expect(await leavesNothing(fit)).toMatchObject({ status: "failed", cause });
      }
    });

    withLayer("or script that ignores SIGTERM, forks and never ends is killed with its children only", async () => {
      await using bystander = Bun.spawn([hostPython().executable, "-c", "import time; time.sleep(1000)"]);
      const hasty = await openExecutor(testContext({ sandbox, trialSeconds: 1 }));
      try {
        await hasty.inspect("", never);
        const idle = processesIn(folder);
        const { outcome } = await hasty.run(jobOf(setting, methodThat({ fit: FORKS_AND_HANGS })), never);
        expect(outcome).toMatchObject({ cause: "time" });
        expect(processesIn(folder)).toEqual(idle);
        const script = { files: { "a.py": `import os, time\n${FORKS_AND_HANGS}` }, entry: "a.py" };
        expect(await hasty.script(script, never)).toEqual({
          ok: false,
          log: expect.stringContaining("did not finish"),
        });
        expect(processesIn(folder)).toEqual(idle);
        expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
      } finally {
        await hasty.close();
      }
    });

    withLayer("that succeeds loses the processes that it left running", async () => {
      expect(await leavesNothing("if os.fork() == 0: time.sleep(1000)")).toMatchObject({ status: "ok" });
    });

    withLayer("that eats memory is stopped, in one process or across several", async () => {
      for (const fit of [
        "hoard = [np.ones(2**22) for _ in range(30)]",
        "np.ones(2**36)",
        "os.fork(); os.fork(); hoard = np.ones(2**24); time.sleep(1000)",
      ]) {
        expect(await leavesNothing(fit)).toMatchObject({ cause: "memory" });
      }
    });

    withLayer("that starts many processes or fills its scratch folder is stopped", async () => {
      for (const [fit, message] of [
        ["for _ in range(40):\n    if os.fork() == 0: time.sleep(1000)\ntime.sleep(1000)", /processes|memory/],
        ["open('big', 'wb').truncate(2**30)", /File too large/],
        ["for name in 'abcde': open(name, 'wb').truncate(60 * 2**20)\ntime.sleep(1000)", /scratch folder/],
      ] as const) {
        expect(await leavesNothing(fit)).toMatchObject({ message: expect.stringMatching(message) });
      }
    });

    withLayer("is not blamed when its parent is killed from outside", async () => {
      const lab = await executor();
      const before = await measure(lab, honest);
      const parents = processesIn(folder).filter(({ command }) => !command.includes("driver.py"));
      const running = measure(lab, jobOf(setting, methodThat({ fit: "open('started', 'w'); time.sleep(0.5)" })));
      await until(() => hasStarted(folder));
      process.kill(Number(parents.at(-1)?.pid), "SIGKILL");
      expect(await running).toEqual(before);
    });

    withLayer("runs outside the terminal's session, where Ctrl-C cannot fail it", async () => {
      await measure(await executor(), honest);
      const session = (pid: number) => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ")[3];
      const sessions = processesIn(folder).map(({ pid }) => session(pid));
      expect(sessions.length).toBeGreaterThanOrEqual(2);
      expect(sessions).not.toContain(session(process.pid));
    });

    withLayer("is ended by closing the executor", async () => {
      const lab = await executor();
      const running = lab
        .run(jobOf(setting, methodThat({ fit: FORKS_AND_HANGS })), never)
        .catch((error: unknown) => error);
      await until(() => hasStarted(folder));
      await lab.close();
      expect(await running).toBeInstanceOf(Failure);
      expect([processesIn(folder), readdirSync(folder)]).toEqual([[], []]);
    });

    withLayer("is ended when the program is killed", async () => {
      const own = temporaryFolder();
      const program = `import { openExecutor } from ${JSON.stringify(join(import.meta.dir, "../../src/lab/local-executor.ts"))};
        const { settings, job } = await Bun.stdin.json();
        const { signal } = new AbortController();
        await (await openExecutor({ settings, signal, report() {} })).run(job, signal);`;
      const input = {
        settings: testContext({ sandbox }).settings,
        job: jobOf(setting, methodThat({ fit: FORKS_AND_HANGS })),
      };
      await using owner = Bun.spawn([process.execPath, "-e", program], {
        env: { ...process.env, TMPDIR: own },
        stdin: new Blob([JSON.stringify(input)]),
      });
      await until(() => hasStarted(own) || owner.exitCode !== null);
      expect(processesIn(own).length).toBeGreaterThanOrEqual(3);
      owner.kill("SIGKILL");
      await until(() => processesIn(own).length === 0);
      expect(readdirSync(own)).toEqual([]);
    });
  });
}
