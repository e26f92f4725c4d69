import { tmpdir } from "node:os";

const ANSWER_SECONDS = 10;
/** Where WSL puts it, which a service's PATH lacks. */
const WSL_FOLDER = "/usr/lib/wsl/lib";
/**
 * A hung driver leaves nvidia-smi unkillable, so it must not be our own child or hold our pipe: `timeout` kills itself
 * with it, and its words wait in a file.
 */
const BOUNDED = `said=$(mktemp) || exit 125
timeout -s KILL ${ANSWER_SECONDS} "$@" >"$said" 2>&1; status=$?
cat "$said"; rm -f "$said"; exit $status`;
const KILLED = 137;

export type Answer = { text: string } | { problem: string };

export function findNvidiaSmi(): string | null {
  return Bun.which("nvidia-smi", { PATH: `${process.env.PATH}:${WSL_FOLDER}` });
}

export function askNow(program: string, options: string[]): Answer {
  const { exitCode, stdout } = Bun.spawnSync(commandOf(program, options), spawning());
  return answerOf(exitCode, stdout.toString());
}

export async function ask(program: string, options: string[]): Promise<Answer> {
  const child = Bun.spawn(commandOf(program, options), spawning());
  const [text, status] = await Promise.all([child.stdout.text(), child.exited]);
  return answerOf(status, text);
}

export function query(subject: "gpu" | "compute-apps", fields: string[]): string[] {
  return [`--query-${subject}=${fields.join(",")}`, "--format=csv,noheader,nounits"];
}

export function rowsOf(answer: Answer): string[][] {
  return "text" in answer ? answer.text.split("\n").map((line) => line.split(",").map((field) => field.trim())) : [];
}

/** Any field may read [N/A], [Not Supported] or [Insufficient Permissions]. */
export function numberIn(field: string | undefined): number | undefined {
  const number = Number.parseFloat(field ?? "");
  return Number.isFinite(number) ? number : undefined;
}

/** The contents of each such element of `-q -x`, in which none holds another of its own name. */
export function elements(xml: string | undefined, name: string): string[] {
  return [...(xml ?? "").matchAll(new RegExp(`<${name}(?: [^>]*)?>(.*?)</${name}>`, "gs"))].map(
    ([, body = ""]) => body,
  );
}

function commandOf(program: string, options: string[]): string[] {
  return ["/bin/sh", "-c", BOUNDED, "sh", program, ...options];
}

function spawning() {
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/bin:/bin`, TMPDIR: tmpdir() };
  return { env, stdin: "ignore", stdout: "pipe", stderr: "ignore", detached: true } as const;
}

function answerOf(status: number, text: string): Answer {
  if (status === 0) return { text };
  if (status === KILLED) return { problem: `nvidia-smi did not answer within ${ANSWER_SECONDS} s` };
  const said = text.trim().replace(/\s+/g, " ").replace(/\.$/, "").slice(0, 300);
  return { problem: said ? `nvidia-smi says "${said}"` : `nvidia-smi exited with status ${status}` };
}
