import type { Context } from "../../platform/context.ts";
import { hashOf } from "../../platform/hash.ts";
import { selfCommand } from "../../platform/self.ts";
import type { Allocation } from "./allocation.ts";
import { Away } from "./commands.ts";
import { Losses } from "./losses.ts";
import { Ending, type Order, UnfitNode } from "./order.ts";
import { isSubmitLimit, sbatch } from "./sbatch.ts";
import type { Spool } from "./spool.ts";
import { cancelNamed, cancelTasks, type Task, tasksNamed } from "./squeue.ts";

/** A task takes seconds to start, so more are asked for only when there have been too few for this long. */
const BACKLOG_MS = 4000;
const LOOK_MS = { least: 2000, most: 30_000 };
const LIMIT_MS = 30_000;

/** The tasks that serve one spool: it asks Slurm for enough of them, and notices those that end. */
export class Fleet {
  readonly losses: Losses;
  private readonly orderName: string;
  /** Believed to be pending or running. */
  private alive = new Set<string>();
  private readonly told = new Set<string>();
  private lookedAt = -Infinity;
  private submittedAt = performance.now();
  private keptUpAt = performance.now();
  private limitedUntil = 0;
  /** An sbatch that got no answer may have made its job all the same. */
  private inDoubt = false;

  constructor(
    private readonly ctx: Context,
    private readonly spool: Spool,
    private readonly order: Order,
    private readonly allocation: Allocation,
  ) {
    this.orderName = hashOf([order, allocation.options]).slice(0, 16);
    this.losses = new Losses(spool, order.settings, (label) => ctx.report({ label }));
  }

  /** Takes over the tasks of an owner that died, unless they were told something else. */
  async muster(): Promise<void> {
    const { spool, ctx } = this;
    const earlier = spool.list("orders");
    if (earlier.includes(this.orderName)) {
      await this.look();
      if (this.alive.size > 0)
        ctx.report({ label: `Found this study's Slurm jobs again: ${[...this.alive].join(", ")}` });
    } else if (earlier.length > 0) {
      await cancelNamed(spool.jobName, ctx.signal);
      spool.withdrawAll();
    }
    spool.remove("ended", ...spool.list("ended"));
    spool.create();
    spool.write("orders", this.orderName, this.order);
  }

  /** One round. `open` holds, for each request with no answer yet, when it was made. */
  async tend(open: Map<string, number>): Promise<void> {
    const now = performance.now();
    const backlog = open.size > 0 && this.spool.list("waiting").some((key) => open.has(key));
    if (!backlog) this.keptUpAt = now;
    if (open.size === 0) return;
    this.readEndings();
    const interval = Math.min(Math.max((now - this.submittedAt) / 4, LOOK_MS.least), LOOK_MS.most);
    if (this.inDoubt || now - Math.max(this.lookedAt, Math.min(...open.values())) > interval) await this.look();
    const needed = backlog && (this.alive.size === 0 || now - this.keptUpAt > BACKLOG_MS);
    const lacking = open.size - this.alive.size;
    if (needed && lacking > 0 && now > this.limitedUntil) await this.submit(lacking);
  }

  /** Ends the tasks that are running these requests. */
  async recall(keys: string[]): Promise<void> {
    const claims = this.spool.claims().filter(({ key }) => keys.includes(key));
    const ids = claims.map(({ task }) => task);
    if (ids.length > 0) await cancelTasks(ids, this.ctx.signal);
    for (const { key, task } of claims) {
      this.alive.delete(task);
      this.spool.remove("running", `${key}@${task}`);
    }
  }

  private readEndings(): void {
    for (const id of this.spool.list("ended").filter((one) => this.alive.has(one))) {
      const fault = this.spool.read("ended", id, Ending)?.fault;
      if (fault) throw new UnfitNode(fault.message, fault.remedy);
      this.alive.delete(id);
      this.spool.remove("logs", id);
    }
  }

  private async look(): Promise<void> {
    const { spool } = this;
    // Claims are read first: the task of any claim is then in the answer, or has ended.
    const claims = spool.claims();
    const tasks = new Map((await tasksNamed(spool.jobName, this.ctx.signal)).map((task) => [task.id, task]));
    this.lookedAt = performance.now();
    this.inDoubt = false;
    this.readEndings();
    const [ended, done] = [spool.list("ended"), spool.list("done")];
    const lost = claims.filter(({ task }) => !tasks.get(task)?.alive);
    const gone = [...this.alive].filter((id) => !tasks.get(id)?.alive && !lost.some(({ task }) => task === id));
    const alive = [...tasks.values()].filter((task) => task.alive && !ended.includes(task.id));
    this.alive = new Set(alive.map(({ id }) => id));
    spool.remove("ended", ...ended.filter((id) => !tasks.get(id)?.alive));
    for (const { key, task } of lost) {
      if (done.includes(key)) spool.remove("running", `${key}@${task}`);
      else this.losses.retry(key, task, tasks.get(task));
    }
    this.losses.note(gone.map((id) => [id, tasks.get(id)]));
    this.explainWait(alive);
  }

  private explainWait(alive: Task[]): void {
    const task = alive.find(({ reason }) => reason !== "None");
    if (task && alive.every(({ state }) => state === "PENDING")) {
      this.sayOnce(`Waiting for Slurm, whose reason is: ${task.reason}. See \`squeue --name=${this.spool.jobName}\`.`);
    }
  }

  private async submit(wanted: number): Promise<void> {
    const { spool, allocation } = this;
    const count = Math.max(1, Math.min(wanted, allocation.largestArray));
    const array = allocation.largestArray > 0 ? [`--array=0-${count - 1}`] : [];
    const args = [spool.folder, this.orderName, this.order.settings.cache, String(allocation.gpus)];
    try {
      const options = [...allocation.options, ...array, `--job-name=${spool.jobName}`];
      const id = await sbatch(options, [...args, ...selfCommand(["__slurm-task"])], this.ctx.signal);
      for (let index = 0; index < count; index++) this.alive.add(array.length > 0 ? `${id}_${index}` : id);
      this.submittedAt = performance.now();
    } catch (error) {
      this.inDoubt = error instanceof Away;
      if (!isSubmitLimit(error)) throw error;
      this.limitedUntil = performance.now() + LIMIT_MS;
      if (count > 1) return this.submit(Math.floor(count / 2));
      if (this.alive.size === 0) this.sayOnce(`Waiting for room under Slurm's limit on jobs: ${error.words}.`);
    }
  }

  private sayOnce(label: string): void {
    if (!this.told.has(label)) this.ctx.report({ label });
    this.told.add(label);
  }
}
