import { Failure } from "../../platform/errors.ts";
import type { Order } from "./order.ts";
import type { Spool } from "./spool.ts";
import type { Task } from "./squeue.ts";

const MOST_TRIES = 3;

/** Deals with tasks that ended without saying so, as when their node failed or their job was preempted. */
export class Losses {
  private readonly tries = new Map<string, number>();
  private fruitless = 0;

  constructor(
    private readonly spool: Spool,
    private readonly settings: Order["settings"],
    private readonly say: (label: string) => void,
  ) {}

  sawAnswer(): void {
    this.fruitless = 0;
  }

  /** The trial of a task that is gone waits for another. */
  retry(key: string, id: string, task: Task | undefined): void {
    if (!this.spool.putBack(key, id)) return;
    const tries = (this.tries.get(key) ?? 0) + 1;
    this.tries.set(key, tries);
    if (tries === MOST_TRIES) throw this.givingUp(`A trial was lost ${tries} times`, id, task);
    this.say(`Slurm ${fateOf(id, task)}, so its trial will run again.`);
  }

  /** For tasks, found gone together, that held no trial. */
  note(gone: [id: string, task: Task | undefined][]): void {
    for (const [, task] of gone) if (task) this.requireShared(task);
    const [first] = gone;
    if (first && ++this.fruitless === MOST_TRIES)
      throw this.givingUp(`Jobs ended ${MOST_TRIES} times over without running a trial`, ...first);
  }

  /** These are the statuses of task.sh. */
  private requireShared({ status, node }: Task): void {
    const { home, cache } = this.settings;
    const unseen = {
      81: `write to the home, ${home}`,
      82: `see the cache, ${cache}`,
      83: `run the program, ${process.execPath}`,
    }[status];
    if (!unseen) return;
    throw new Failure(
      `The Slurm node ${node} cannot ${unseen}.`,
      "Put RESEARCH_HOME, RESEARCH_CACHE and research itself on a file system that every node mounts at the same path.",
    );
  }

  private givingUp(what: string, id: string, task: Task | undefined): Failure {
    const words = this.spool.lastWords(id);
    return new Failure(
      `${what}. The last time, Slurm ${fateOf(id, task)}${words ? `: ${words}` : "."}`,
      "If a node is at fault, put --exclude=NODE in slurm-options; for time or memory, --time= or --mem=. Then run `research resume`.",
    );
  }
}

function fateOf(id: string, task: Task | undefined): string {
  if (!task) return `job ${id} left the queue`;
  return `job ${id} ended${task.node && ` on ${task.node}`} (${task.state}${task.status ? `, status ${task.status}` : ""})`;
}
