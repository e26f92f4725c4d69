import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import type { Subprocess } from "bun";

const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;
const PROGRAMS = ["munged", "mungekey", "slurmctld", "slurmd", "sbatch", "unshare"];
type Daemon = "munged" | "slurmctld" | "n1" | "n2";

export function canStartCluster(): boolean {
  const missing = PROGRAMS.filter((name) => !Bun.which(name, { PATH }));
  const problem =
    missing.length > 0 ? `${missing.join(", ")} (Debian's slurm-wlm and munge)` : process.getuid?.() && "root";
  if (problem) console.warn(`SKIPPED: the tests on a real Slurm, which need ${problem}.`);
  return !problem;
}

export async function until<T>(what: string, found: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = performance.now() + 120_000; performance.now() < deadline; await Bun.sleep(50)) {
    const value = await found();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** Two nodes on loopback, with two cores each. n1 has two pretended GPUs. */
export class Cluster {
  readonly folder = mkdtempSync(join(tmpdir(), "research-slurm-"));
  readonly conf = join(this.folder, "slurm.conf");
  /** To the nodes this folder is empty, if the machine allows a mount namespace. */
  readonly unshared = join(this.folder, "unshared");
  readonly hides = Bun.spawnSync(["unshare", "--mount", "true"]).success;
  private readonly daemons = new Map<Daemon, Subprocess>();

  async start(): Promise<void> {
    const { folder } = this;
    chmodSync(folder, 0o755);
    for (const name of ["state", "spool", "unshared"]) mkdirSync(join(folder, name));
    for (const name of ["gpu0", "gpu1"]) this.run("mknod", join(folder, name), "c", "1", "3");
    writeFileSync(join(folder, "gres.conf"), `NodeName=n1 Name=gpu Type=fake File=${folder}/gpu[0-1]\n`);
    writeFileSync(this.conf, configuration(folder));
    this.run("mungekey", "--create", `--keyfile=${folder}/key`);
    this.launch("munged");
    await until("munge", () => existsSync(join(folder, "munge")));
    for (const name of ["slurmctld", "n1", "n2"] as const) this.launch(name);
    await until("both nodes", () => this.run("sinfo", "-h", "-p", "main", "-t", "idle", "-o", "%D") === "2");
  }

  run(program: string, ...args: string[]): string {
    const { success, stdout, stderr } = Bun.spawnSync([program, ...args], { env: { PATH, SLURM_CONF: this.conf } });
    if (!success) throw new Error(`${program} failed: ${stderr}`);
    return stdout.toString().trim();
  }

  /** One line for each task that is pending, running or ending. */
  queue(format = "%i", ...options: string[]): string[] {
    return this.run("squeue", "-h", "-r", "-o", format, ...options)
      .split("\n")
      .filter(Boolean);
  }

  launch(name: Daemon): void {
    const { folder } = this;
    const munge = { "key-file": "key", socket: "munge", "pid-file": "munge.pid", "seed-file": "seed" };
    const hiding = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', this.unshared];
    const node = [...(this.hides ? hiding : []), "slurmd", "-D", "-N", name];
    const argv = {
      munged: [
        "munged",
        "-F",
        "--force",
        ...Object.entries(munge).map(([flag, file]) => `--${flag}=${folder}/${file}`),
      ],
      slurmctld: ["slurmctld", "-D"],
      n1: node,
      n2: node,
    }[name];
    const stderr = Bun.file(join(folder, `${name}.log`));
    this.daemons.set(name, Bun.spawn(argv, { env: { PATH, SLURM_CONF: this.conf }, stdout: "ignore", stderr }));
  }

  async end(name: Daemon, signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    this.daemons.get(name)?.kill(signal);
    await this.daemons.get(name)?.exited;
  }

  /** As in a power cut: nothing on the node has time to say a word. */
  async lose(node: "n1" | "n2"): Promise<void> {
    const processes = this.processes(`SLURMD_NODENAME=${node}`);
    await this.end(node);
    kill(processes);
    this.run("scontrol", "update", `nodename=${node}`, "state=down", "reason=lost");
  }

  async stop(): Promise<void> {
    for (const name of this.daemons.keys()) await this.end(name);
    kill(this.processes());
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Those that this cluster started, which inherit the path of its configuration. */
  private processes(...variables: string[]): number[] {
    const wanted = [`SLURM_CONF=${this.conf}`, ...variables];
    const others = readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid && pid !== process.pid);
    return others.filter((pid) => wanted.every((variable) => environmentOf(pid).includes(variable)));
  }
}

function environmentOf(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
  } catch {
    return [];
  }
}

function kill(pids: number[]): void {
  if (pids.length > 0) Bun.spawnSync(["sh", "-c", 'kill -KILL "$@"', "sh", ...pids.map(String)]);
}

function configuration(folder: string): string {
  const listeners = [0, 1, 2].map(() => Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } }));
  const [controller, one, two] = listeners.map(({ port }) => port);
  for (const listener of listeners) listener.stop(true);
  const [host] = hostname().split(".");
  const node = `NodeHostname=${host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000`;
  return `ClusterName=test
SlurmctldHost=${host}(127.0.0.1)
SlurmctldPort=${controller}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=${folder}/munge
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool/%n
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
MessageTimeout=3
MaxArraySize=2
KillWait=2
GresTypes=gpu
NodeName=n1 ${node} Port=${one} Gres=gpu:fake:2
NodeName=n2 ${node} Port=${two}
PartitionName=main Nodes=n1,n2 Default=YES MaxTime=INFINITE
PartitionName=short Nodes=n1,n2 MaxTime=9
PartitionName=closed Nodes=n1,n2 State=DOWN
`;
}
