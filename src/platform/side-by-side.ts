/**
 * Does the items in order, `workers` at a time, and gives the results in that order. The work is told which worker it is.
 * After a failure no further item is begun, and those under way are waited for.
 */
export async function sideBySide<T, R>(
  items: readonly T[],
  workers: number,
  work: (item: T, at: { index: number; worker: number }) => Promise<R>,
): Promise<R[]> {
  const waiting = [...items.entries()];
  const results: R[] = [];
  async function drain(worker: number): Promise<void> {
    try {
      for (let next = waiting.shift(); next; next = waiting.shift()) {
        const [index, item] = next;
        results[index] = await work(item, { index, worker });
      }
    } finally {
      waiting.length = 0;
    }
  }
  const draining = Array.from({ length: workers }, (_, worker) => drain(worker));
  await Promise.allSettled(draining);
  await Promise.all(draining);
  return results;
}
