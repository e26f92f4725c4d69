import { afterEach } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import type { Message } from "../../src/inference/model.ts";
import type { Context, Progress } from "../../src/platform/context.ts";
import type { Failure } from "../../src/platform/errors.ts";
import type { Settings } from "../../src/platform/settings.ts";
import { testContext } from "../support/context.ts";

export const never = new AbortController().signal;

export function user(content: string): Message[] {
  return [{ role: "user", content }];
}

export function watchedContext(overrides: Partial<Settings> = {}): Context & { reports: Progress[]; said(): string } {
  const reports: Progress[] = [];
  const said = () => reports.map(({ label }) => label).join("\n");
  return { ...testContext(overrides), report: (progress) => reports.push(progress), reports, said };
}

export function failureOf(work: Promise<unknown>): Promise<Failure> {
  return work.then(
    () => Promise.reject(new Error("Expected a failure")),
    (error: Failure) => error,
  );
}

/** Call once in a test file. What is deferred runs after the current test, latest first. */
export function cleanUp() {
  const steps: (() => unknown)[] = [];
  afterEach(async () => {
    for (const step of steps.splice(0).reverse()) await step();
  });
  const defer = (step: () => unknown) => void steps.push(step);
  const setEnv = (name: string, value: string | undefined) => {
    const set = (next: string | undefined) => {
      if (next === undefined) delete process.env[name];
      else process.env[name] = next;
    };
    const before = process.env[name];
    defer(() => set(before));
    set(value);
  };
  return { defer, setEnv };
}

export function childrenOf(parent: number): number[] {
  const pids = readdirSync("/proc").filter((entry) => /^\d+$/.test(entry));
  return pids.filter((pid) => procFile(pid, "status").includes(`PPid:\t${parent}\n`)).map(Number);
}

/** The worker processes that `parent` has started. */
export function workersOf(parent: number, name: string): number[] {
  return childrenOf(parent).filter((pid) => procFile(pid, "cmdline").includes(`__worker\0${name}`));
}

/** Empty once the process has ended. */
export function procFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

export async function until(condition: () => unknown): Promise<void> {
  while (!condition()) await Bun.sleep(20);
}
