import { codeOf } from "../platform/system-errors.ts";

export interface Command {
  argv: string[];
  /** The whole environment: nothing is inherited. */
  env: Record<string, string | undefined>;
  cwd: string;
}

interface Options {
  signal?: AbortSignal;
  input?: string;
  onLine?(line: string): void;
}

/** Null when it succeeds, else the last lines that it wrote to stderr. An abort ends it and its children, and throws. */
export async function runCommand(command: Command, { signal, input = "", onLine }: Options): Promise<string | null> {
  signal?.throwIfAborted();
  const { argv, env, cwd } = command;
  const child = Bun.spawn(argv, {
    env,
    cwd,
    stdin: new Blob([input]),
    stdout: "ignore",
    stderr: "pipe",
    detached: true,
  });
  const stop = (): void => killGroup(child.pid);
  signal?.addEventListener("abort", stop);
  try {
    const [ending, status] = await Promise.all([lastLines(child.stderr, onLine), child.exited]);
    signal?.throwIfAborted();
    return status === 0 ? null : ending || `it exited with status ${status}`;
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

export async function lastLines(stream: ReadableStream<Uint8Array>, onLine?: (line: string) => void): Promise<string> {
  let last: string[] = [];
  for await (const line of linesOf(stream)) {
    onLine?.(line);
    last = [...last.slice(-7), line];
  }
  return last.join("\n").trim();
}

export async function* linesOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of stream) {
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

export function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch (error) {
    if (codeOf(error) !== "ESRCH") throw error;
  }
}
