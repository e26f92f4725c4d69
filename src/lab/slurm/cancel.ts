import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../platform/errors.ts";
import { tryLock } from "../../platform/lock.ts";
import type { Settings } from "../../platform/settings.ts";
import { Spool } from "./spool.ts";
import { cancelNamed, tasksNamed } from "./squeue.ts";

/** For a study that nobody is running. Gives how many tasks were cancelled. Finished trials are kept for `resume`. */
export async function cancelJobsOf(settings: Pick<Settings, "home">, studyId: string): Promise<number> {
  const { home } = settings;
  if (!existsSync(join(home, "slurm"))) return 0;
  let count = await cancelAll(Spool.of(home, studyId));
  // A survey of the nodes belongs to no one study. It is an orphan if nobody holds its lock.
  for (const path of new Bun.Glob("nodes-*.lock").scanSync({ cwd: join(home, "slurm"), absolute: true })) {
    const lock = tryLock(path);
    if (lock) count += await cancelAll(new Spool(path.replace(/\.lock$/, ""))).finally(() => lock.release());
  }
  return count;
}

async function cancelAll(spool: Spool): Promise<number> {
  if (!existsSync(join(spool.folder, "orders"))) return 0;
  const alive = await dismissing(spool, async () => {
    const tasks = await tasksNamed(spool.jobName);
    await cancelNamed(spool.jobName);
    return tasks.filter((task) => task.alive);
  });
  spool.clear({ keepAnswers: true });
  return alive.length;
}

/** The work is taken away first, so that the tasks end soon even if `cancel` fails. */
export async function dismissing<T>(spool: Spool, cancel: () => Promise<T>): Promise<T> {
  spool.withdrawAll();
  try {
    return await cancel();
  } catch (cause) {
    if (!(cause instanceof Failure)) throw cause;
    throw new Failure(
      `The Slurm jobs could not be cancelled. ${cause.message}`,
      `They begin no further trial. To end them sooner, run \`scancel --name=${spool.jobName}\`.`,
      { cause },
    );
  }
}
