import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../support/context.ts";

/** From a range that is kept for examples. The namespace gives it to its own loopback, and names it as its DNS server. */
export const ELSEWHERE = "192.0.2.1";

const PROGRAMS = ["sh", "env", "cat", "tar", "bwrap"];
const TOOLS = [...PROGRAMS, "unshare", "ip", "strace"];
const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;
const LIBRARIES = ["/usr/lib/x86_64-linux-gnu", "/usr/lib64"].filter(existsSync);
const CALLS = "connect,sendto,sendmsg,sendmmsg,io_uring_setup,execve";

export const missingTools = TOOLS.filter((name) => !Bun.which(name, { PATH }));

export interface Traced {
  status: number;
  stdout: string;
  stderr: string;
  /** The programs that were started, and the calls that were aimed beyond the machine. */
  programs: string[];
  outgoing: string[];
}

/** A machine with only loopback, the system's shared libraries, five programs, and `folder` as /lab. */
export class Gap {
  readonly folder = temporaryFolder();
  private readonly outside = temporaryFolder();

  constructor() {
    mkdirSync(join(this.folder, "user"));
    writeFileSync(join(this.outside, "resolv.conf"), `nameserver ${ELSEWHERE}\noptions timeout:1 attempts:1\n`);
  }

  /** Returns when every process that the command started has ended, those in the background too. */
  async run(argv: string[], env: Record<string, string> = {}): Promise<Traced> {
    const log = join(this.outside, "strace.log");
    const namespace = ["unshare", "--net", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];
    const loopback = ["sh", "-c", `ip link set lo up && ip address add ${ELSEWHERE}/32 dev lo && exec "$@"`, "sh"];
    const strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-s", "0", "-e", "signal=none", "-e", CALLS, "-o", log];
    const child = Bun.spawn([...namespace, ...loopback, ...strace, ...this.view(env), ...argv], {
      env: { PATH },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    const calls = readFileSync(log, "utf8").split("\n");
    const programs = calls.flatMap((call) => /execve\("([^"]+)"/.exec(call)?.[1] ?? []);
    return { status, stdout, stderr, programs, outgoing: calls.filter(isOutgoing) };
  }

  private view(env: Record<string, string>): string[] {
    const pythons = LIBRARIES.flatMap((folder) =>
      readdirSync(folder).flatMap((name) => (/^libpython.*\.so/.test(name) ? [realpathSync(join(folder, name))] : [])),
    );
    return [
      [
        "bwrap",
        "--unshare-user",
        "--uid",
        "1000",
        "--gid",
        "1000",
        "--cap-drop",
        "ALL",
        "--clearenv",
        "--die-with-parent",
      ],
      ...[...LIBRARIES, "/etc/ld.so.cache", "/sys"].map((path) => ["--ro-bind", path, path]),
      ...[...new Set(pythons)].map((path) => ["--ro-bind", "/dev/null", path]),
      ...PROGRAMS.map((name) => ["--ro-bind", Bun.which(name, { PATH }) ?? name, `/usr/bin/${name}`]),
      ...["bin", "lib", "lib64"].map((name) => ["--symlink", `usr/${name}`, `/${name}`]),
      ["--ro-bind", join(this.outside, "resolv.conf"), "/etc/resolv.conf"],
      [
        "--bind",
        "/proc",
        "/proc",
        "--dev",
        "/dev",
        "--tmpfs",
        "/tmp",
        "--bind",
        this.folder,
        "/lab",
        "--chdir",
        "/lab",
      ],
      ...Object.entries({ PATH: "/usr/bin", HOME: "/lab/user", ...env }).map((pair) => ["--setenv", ...pair]),
    ].flat();
  }
}

/** A question to a resolver counts even if that is local, and so does io_uring, whose traffic strace cannot see. */
function isOutgoing(call: string): boolean {
  const addresses = [...call.matchAll(/(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"/g)].map(([, one = ""]) => one);
  const isRemote = addresses.some((address) => !/^((::ffff:)?127\.|::1$)/.test(address));
  return isRemote || /htons\(53\)|AF_PACKET|systemd\/resolve|io_uring_setup\(/.test(call);
}
