import { dirname } from "node:path";
import { z } from "zod";
import { assetPath } from "../platform/assets.ts";
import { BadInput, Failure } from "../platform/errors.ts";
import { baseManifest } from "./layer-manifest.ts";

const Python = z.object({
  executable: z.string(),
  version: z.string(),
  /** Such as "cpython-311-x86_64-linux-gnu". */
  abi: z.string().startsWith("cpython-"),
  standardLibrary: z.array(z.string()),
  sharedLibraries: z.array(z.string()),
  /** Of a Python that brings its own C++ and OpenMP libraries. A wheel with a RUNPATH would look for the host's. */
  libraryFolder: z.string().optional(),
});
export type Python = z.infer<typeof Python>;

const foundOnPath = new Map<string, Python>();
const described = new Map<string, Python>();

/** `python3`, or if the base layer has no wheels for it, the newest `python3.N` on PATH for which it has. */
export function hostPython(path = process.env.PATH ?? ""): Python {
  const python = foundOnPath.get(path) ?? search(path);
  foundOnPath.set(path, python);
  return python;
}

export function pythonAt(executable: string): Python {
  const python = described.get(executable) ?? describe(executable);
  if (typeof python === "string") {
    throw new BadInput(`${wanted()}, and ${executable} ${python}.`, 'Name such an interpreter, or "own" for ours.');
  }
  described.set(executable, python);
  return python;
}

function search(path: string): Python {
  const problems: string[] = [];
  for (const name of ["python3", ...minors().map((minor) => `python3.${minor}`)]) {
    const command = Bun.which(name, { PATH: path });
    if (!command) continue;
    const python = describe(command);
    if (typeof python !== "string") return python;
    problems.push(`${name} ${python}`);
  }
  throw new Failure(
    `${wanted()}, and ${problems.join("; ") || "there is no python3 on PATH"}.`,
    'Set RESEARCH_PYTHON to "own", or put one on PATH (on Debian or Ubuntu: `sudo apt install python3`). It needs neither pip nor venv.',
  );
}

function minors(): number[] {
  const { oldest, newest } = baseManifest().python;
  return Array.from({ length: newest - oldest + 1 }, (_, step) => newest - step);
}

function wanted(): string {
  return `Trials need CPython 3.${minors().at(-1)} to 3.${minors()[0]}`;
}

/** The interpreter, or why it cannot be used. */
function describe(command: string): Python | string {
  if (!Bun.which(command)) return "is not a program";
  const script = assetPath("src/machine/runtime/describe_python.py");
  const { success, stdout, stderr } = Bun.spawnSync([command, "-I", "-S", "-B", script], { env: process.env });
  if (!success) return `failed (${stderr.toString().trim().split("\n").at(-1)})`;
  const python = Python.safeParse(jsonIn(stdout.toString())).data;
  if (!python) return "is not CPython";
  return minors().includes(Number(python.version.split(".")[1])) ? python : `is version ${python.version}`;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The whole environment of a Python process that sees these folders, and nothing that is installed on the host. */
export function pythonEnvironment(python: Python, folders: string[]): Record<string, string | undefined> {
  const { LD_LIBRARY_PATH = "", OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE } = process.env;
  const needed = python.sharedLibraries.map((library) => dirname(library));
  const searched = LD_LIBRARY_PATH.split(":").filter((folder) => needed.includes(folder.replace(/\/+$/, "")));
  if (python.libraryFolder) searched.unshift(python.libraryFolder);
  return {
    PYTHONPATH: folders.join(":"),
    PYTHONHASHSEED: "0",
    PYTHONUTF8: "1",
    OMP_NUM_THREADS: "1",
    OPENBLAS_NUM_THREADS: "1",
    LOKY_MAX_CPU_COUNT: "1",
    JOBLIB_MULTIPROCESSING: "0",
    ...(searched.length > 0 && { LD_LIBRARY_PATH: searched.join(":") }),
    ...(OPENBLAS_CORETYPE && { OPENBLAS_CORETYPE }),
    ...(OPENBLAS_L2_SIZE && { OPENBLAS_L2_SIZE }),
  };
}

/** No site packages, no bytecode written, no buffering. */
export function pythonArgv(python: Python, ...rest: string[]): string[] {
  return [python.executable, "-S", "-B", "-u", ...rest];
}
