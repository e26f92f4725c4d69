import { Database } from "bun:sqlite";
import { expect } from "bun:test";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { selfCommand } from "../../src/platform/self.ts";
import { DATA } from "../pipeline/lab.ts";
import { temporaryFolder } from "../support/context.ts";
import { type Life, live } from "./life.ts";
import { serveModel, TOPIC } from "./model.ts";
import { type Portrait, portraitOf } from "./portrait.ts";
import type { Site } from "./site.ts";
import type { Trap } from "./traps.ts";

const LINGER_MS = 10_000;

/** The scripted study in a home of its own, run by one process after another. */
export class ScriptedStudy implements AsyncDisposable {
  private readonly model = serveModel();
  /** Requests that were under way when a process ended. */
  private lostRequests = 0;

  constructor(readonly site: Site) {}

  get id(): string {
    const folder = this.site.seen("studies");
    return (existsSync(folder) ? readdirSync(folder) : []).find((name) => !name.endsWith(".part")) ?? "";
  }

  get start(): string[] {
    const model = ["--api-url", this.model.url, "--api-model", "fake", "--abilities", "judge"];
    return ["start", "--topic", TOPIC, ...DATA, ...model, "--cores", "1"];
  }

  get finished(): boolean {
    return this.id !== "" && JSON.parse(readFileSync(this.seen("study.json"), "utf8")).state === "finished";
  }

  /** As the server counts them. */
  get answeredRequests(): number {
    return this.model.requests.length - this.lostRequests;
  }

  seen(...parts: string[]): string {
    return this.site.seen("studies", this.id, ...parts);
  }

  research(...args: string[]) {
    return this.site.run(selfCommand([...args, "--json"]));
  }

  /** Starts or resumes it, and checks what must hold however that process ends. */
  async run(trap: Trap, onRecord?: () => void): Promise<Life> {
    const before = this.records();
    const asked = this.model.requests.length;
    const args = this.id ? ["resume", this.id] : this.start;
    const life = await live(this.site, args, trap, before.count, onRecord);
    const where = `${life.sprung ?? "no trap"}\n${life.said}`;

    const deadline = Date.now() + LINGER_MS;
    while (this.site.processes().length > 0 && Date.now() < deadline) await Bun.sleep(50);
    expect(this.site.processes(), `processes left after ${where}`).toEqual([]);

    const after = this.records();
    expect(after.ledger.startsWith(before.ledger), `the ledger lost lines: ${where}`).toBe(true);
    const lost = this.model.requests.length - asked - (after.exchanges - before.exchanges);
    const underWay = life.status === 0 || trap.kind === "boundary" ? 0 : this.model.load.mostAtOnce;
    expect(lost, `requests that left no transcript: ${where}`).toBeWithin(0, underWay + 1);
    this.lostRequests += lost;

    const workspace = join(this.site.home, "studies", this.id);
    const fsck = await this.site.run(["git", "-C", workspace, "fsck", "--full", "--strict", "--no-dangling"]);
    expect(fsck, `git fsck after ${where}`).toEqual({ status: 0, stdout: "", stderr: "" });
    for (const name of ["research.db", "library.db"].filter((one) => existsSync(this.site.seen(one))))
      expect(integrityOf(this.site.seen(name)), `${name} after ${where}`).toEqual([["ok"]]);
    return life;
  }

  /** Of a finished study, which must verify and be wholly committed. */
  async portrait(): Promise<Portrait> {
    expect(JSON.parse((await this.research("verify", this.id)).stdout)).toEqual({ ok: true, problems: [] });
    const status = await this.site.run(["git", "-C", join(this.site.home, "studies", this.id), "status", "--short"]);
    expect(status).toEqual({ status: 0, stdout: "", stderr: "" });
    return portraitOf(this.seen(), this.site.home);
  }

  private records(): { count: number; exchanges: number; ledger: string } {
    const list = (pattern: string) => (this.id ? [...new Bun.Glob(pattern).scanSync(this.seen())] : []);
    const read = (file: string) => readFileSync(this.seen(file), "utf8");
    const calls = list("transcript/*.json").map((file) => JSON.parse(read(file)));
    const text = list("experiment/ledger.jsonl").map(read).join("");
    const ledger = text.slice(0, text.lastIndexOf("\n") + 1);
    const count = calls.length + list("journal/*/*.json").length + ledger.split("\n").length - 1;
    return { count, exchanges: calls.flatMap(({ exchanges }) => exchanges).length, ledger };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.model.stop();
    await this.site[Symbol.asyncDispose]();
  }
}

/** Of a copy, so that rolling back an unfinished transaction is left to the product. */
function integrityOf(path: string): unknown[] {
  const copy = join(temporaryFolder(), "copy.db");
  for (const ending of ["", "-journal"]) if (existsSync(path + ending)) copyFileSync(path + ending, copy + ending);
  using database = new Database(copy);
  return database.query("PRAGMA integrity_check").values();
}
