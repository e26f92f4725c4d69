import type { Study } from "../study.ts";

/** Has the survey's model load while the harness works towards its first call, which meets any failure again. */
export function warmSummariser(study: Study): void {
  study.contextOf("summariser").catch(() => {});
}
