import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assetPath } from "../platform/assets.ts";
import { Failure } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { type Command, runCommand } from "./command.ts";
import { type Python, pythonArgv, pythonEnvironment } from "./python.ts";
import { findPython } from "./python-choice.ts";

export type SandboxKind = "bubblewrap" | "landlock" | "none";

export interface Reach {
  /** What may be read and imported, beside the interpreter. */
  folders: string[];
  /** What may only be read. Paths that do not exist are left out. */
  readable?: string[];
  environment?: Record<string, string>;
}

export interface Sandbox extends Reach {
  kind: SandboxKind;
  python: Python;
  /** Folders that may be written to, beside the scratch folder. */
  writable?: string[];
  /** The files of its GPUs, if it has any. With them come the system calls that CUDA makes. */
  devices?: string[];
}

interface Policy {
  kind: SandboxKind;
  readable: string[];
  hidden: string[];
  writable: string[];
  devices: string[];
  gpu: boolean;
}

const NOT_STANDARD = ["site-packages", "dist-packages", "test"];

const REMEDIES = {
  bubblewrap:
    "Install bubblewrap (`sudo apt install bubblewrap`) and allow it user namespaces, which Ubuntu 24.04 and Docker block until an administrator permits them.",
  landlock: "For Landlock, use Linux 5.13 or later on x86-64, with `landlock` among the kernel's security modules.",
};

/** The first sandbox, of those that the settings allow, in which Python really starts. */
export async function chooseSandbox(settings: Settings, python?: Python): Promise<SandboxKind> {
  if (settings.sandbox === "none") return "none";
  const kinds = settings.sandbox === "auto" ? (["bubblewrap", "landlock"] as const) : [settings.sandbox];
  const problems: string[] = [];
  for (const kind of kinds) {
    const missing = kind === "bubblewrap" && !findBubblewrap();
    const problem = missing
      ? "bwrap is not on PATH"
      : await runConfined({ kind, python: python ?? findPython(settings), folders: [] }, "");
    if (problem === null) return kind;
    problems.push(`${kind}: ${problem.split("\n").at(-1)}`);
  }
  throw new Failure(
    `Methods cannot be confined on this machine (${problems.join("; ")}).`,
    `${kinds.map((kind) => REMEDIES[kind]).join(" ")} If you trust the methods' code, \`--sandbox none\` runs it with your own rights, and the paper says so.`,
  );
}

/** Runs Python under all of a trial's restrictions. Null when it succeeds, else the end of its error. */
export async function runConfined(sandbox: Sandbox, code: string, signal?: AbortSignal): Promise<string | null> {
  const scratch = makeScratch();
  try {
    const command = sandboxCommand(sandbox, assetPath("src/machine/runtime/confine.py"), scratch);
    return await runCommand(command, { input: code, signal });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function makeScratch(): string {
  return mkdtempSync(join(tmpdir(), "research-scratch-"));
}

/** The script gets the policy as its first argument, and must enter it through `confine.Sandbox`. */
export function sandboxCommand(sandbox: Sandbox, script: string, scratch: string): Command {
  const { kind, python, folders, readable = [], writable = [], devices, environment } = sandbox;
  const importable = [assetPath("src/machine/runtime"), ...folders];
  const interpreter = [python.executable, ...python.standardLibrary, ...python.sharedLibraries];
  const policy: Policy = {
    kind,
    readable: [...interpreter, ...["/etc/ld.so.cache", ...readable].filter(existsSync), ...importable],
    hidden: python.standardLibrary
      .flatMap((folder) => NOT_STANDARD.map((name) => join(folder, name)))
      .filter(existsSync),
    writable: [scratch, ...writable],
    devices: devices?.filter(existsSync) ?? [],
    gpu: devices !== undefined,
  };
  return {
    argv: [
      ...(kind === "bubblewrap" ? bubblewrap(policy, scratch) : []),
      ...pythonArgv(python, script, JSON.stringify(policy)),
    ],
    // Under Landlock an HTTP client would see the host's certificates, and fail when it cannot read them.
    env: {
      ...pythonEnvironment(python, importable),
      ...environment,
      HOME: scratch,
      TMPDIR: scratch,
      SSL_CERT_DIR: scratch,
    },
    cwd: scratch,
  };
}

function bubblewrap({ readable, hidden, writable, devices, gpu }: Policy, scratch: string): string[] {
  return [
    [findBubblewrap() ?? "bwrap", "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--hostname", "sandbox"],
    ["--die-with-parent", "--new-session", "--as-pid-1", "--proc", "/proc", "--dev", "/dev"],
    ...readable.filter((path) => !path.startsWith("/proc/")).map((path) => ["--ro-bind", path, path]),
    ...hidden.map((path) => ["--tmpfs", path]),
    ...devices.map((path) => ["--dev-bind", path, path]),
    ...writable.map((path) => ["--bind", path, path]),
    ["--chdir", scratch],
    ...[...hidden, ...(gpu ? [] : ["/proc"]), "/dev", "/"].map((path) => ["--remount-ro", path]),
  ].flat();
}

function findBubblewrap(): string | null {
  return Bun.which("bwrap", { PATH: process.env.PATH ?? "" });
}
