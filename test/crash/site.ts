import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { procFile } from "../inference/support.ts";
import { openLab } from "../pipeline/lab.ts";
import { temporaryFolder } from "../support/context.ts";
import { runProcess } from "../support/process.ts";
import { available } from "../upkeep/support.ts";

const AS_ROOT = process.getuid?.() === 0;
const PRIVATE_MOUNTS = ["unshare", ...(AS_ROOT ? [] : ["--map-root-user"]), "--mount"];

export const canMount = available("private mounts", [
  ...PRIVATE_MOUNTS,
  "mount",
  "-t",
  "tmpfs",
  "tmpfs",
  temporaryFolder(),
]);

/** A command to which the folder is mounted read-only. */
export function readOnly(folder: string, argv: string[]): string[] {
  return [...PRIVATE_MOUNTS, "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"', folder, ...argv];
}

/** Where one study runs. */
export class Site implements AsyncDisposable {
  readonly cwd = openLab().cwd;
  /** Every process of the study has this folder in its arguments or its environment. */
  private readonly marker = temporaryFolder();
  readonly env: Record<string, string>;

  private constructor(
    readonly home: string,
    private readonly holder?: Bun.Subprocess<"pipe", "pipe">,
  ) {
    this.env = { RESEARCH_HOME: home, TMPDIR: this.marker };
  }

  static in(folder = temporaryFolder()): Site {
    return new Site(mkdtempSync(join(folder, "research-crash-")));
  }

  /** The mount is private to one process, which lives until its input closes. */
  static async onTmpfs(megabytes: number): Promise<Site> {
    const home = temporaryFolder();
    const script = `mount -t tmpfs -o size=${megabytes}m tmpfs "$0" && echo mounted && exec cat`;
    const holder = Bun.spawn([...PRIVATE_MOUNTS, "sh", "-c", script, home], { stdin: "pipe", stdout: "pipe" });
    if ((await holder.stdout.getReader().read()).done) throw new Error("The tmpfs could not be mounted");
    return new Site(home, holder);
  }

  /** A path in the home, as this process can read it. */
  seen(...parts: string[]): string {
    return join(this.holder ? `/proc/${this.holder.pid}/root` : "", this.home, ...parts);
  }

  /** A command that sees the home. */
  inside(argv: string[]): string[] {
    if (!this.holder) return argv;
    const user = AS_ROOT ? [] : ["--user", "--preserve-credentials"];
    return ["nsenter", "--target", `${this.holder.pid}`, ...user, "--mount", "env", "--chdir", this.cwd, ...argv];
  }

  run(argv: string[]) {
    return runProcess(this.inside(argv), this);
  }

  /** The command lines of the study's processes. */
  processes(): string[] {
    return readdirSync("/proc")
      .filter((pid) => /^\d+$/.test(pid))
      .filter((pid) => ["cmdline", "environ"].some((file) => procFile(pid, file).includes(this.marker)))
      .map((pid) => procFile(pid, "cmdline").replaceAll("\0", " "));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.holder?.stdin.end();
    await this.holder?.exited;
    rmSync(this.home, { recursive: true, force: true });
  }
}
