import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { codeOf } from "../../platform/system-errors.ts";

/** The kernel reports times in these, whatever its own tick is. */
const TICKS_PER_SECOND = 100;

interface Process {
  pid: number;
  startedMs: number;
  /** `same`: it runs this very executable. `other`: another one that is called research. */
  program: "same" | "other" | undefined;
  /** Every path that it shows: in its command line, its mounts, its maps and its open files. */
  paths: string;
}

/** This machine's other processes, as far as /proc shows them to this user. */
export class Processes {
  private readonly all: Process[];
  private readonly sockets = shown(() => readFileSync("/proc/net/unix", "utf8"));

  constructor() {
    const bootedMs = Date.now() - 1000 * Number.parseFloat(readFileSync("/proc/uptime", "utf8"));
    const pids = readdirSync("/proc").map(Number);
    this.all = pids.filter((pid) => pid > 0 && pid !== process.pid).map((pid) => describe(pid, bootedMs));
  }

  /** Why the path is in use, if it is. */
  use(path: string): string | undefined {
    const names = [path, shown(() => realpathSync(path)) || path];
    const user = this.all.find(({ paths }) => names.some((name) => paths.includes(name)));
    if (user) return `process ${user.pid} is using it`;
    return this.sockets.includes(`${path}/`) ? "a process listens there" : undefined;
  }

  /** A process of this program that was there at that time, and so may have made a folder and still want it. */
  aliveSince(timeMs: number): number | undefined {
    return this.all.find(({ program, startedMs }) => program && startedMs <= timeMs + 1000)?.pid;
  }

  otherRelease(): number | undefined {
    return this.all.find(({ program }) => program === "other")?.pid;
  }
}

function describe(pid: number, bootedMs: number): Process {
  const read = (name: string) => shown(() => readFileSync(`/proc/${pid}/${name}`, "utf8"));
  const target = (name: string) => shown(() => readlinkSync(`/proc/${pid}/${name}`));
  const open = shown(() => readdirSync(`/proc/${pid}/fd`).join(" ")).split(" ");
  const links = ["cwd", "exe", ...open.filter(Boolean).map((number) => `fd/${number}`)];
  const fields = read("stat")
    .replace(/^.*\) /s, "")
    .split(" ");
  const isZombie = fields[0] === "Z";
  const isNamed = !isZombie && read("comm").startsWith("research");
  return {
    pid,
    startedMs: bootedMs + (1000 * Number(fields[19])) / TICKS_PER_SECOND,
    program: executableOf(pid) === executableOf(process.pid) ? "same" : isNamed ? "other" : undefined,
    paths: [...["cmdline", "mountinfo", "maps"].map(read), ...links.map(target)].join("\n"),
  };
}

function executableOf(pid: number): string {
  return shown(() => {
    const { dev, ino } = statSync(`/proc/${pid}/exe`);
    return `${dev} ${ino}`;
  });
}

/** Empty when the process has ended, or is another user's. */
function shown(read: () => string): string {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM", "EINVAL"].includes(codeOf(error) ?? "")) return "";
    throw error;
  }
}
