import { serveForEver, serveQueue } from "../engine/owner.ts";
import { engine } from "../engine/product.ts";
import { requireWritable } from "../platform/disk.ts";
import { allEventsAfter, lastNumber } from "../store/events.ts";
import type { Cli } from "./output.ts";

const LOG_MS = 1000;

export function own(cli: Cli): Promise<void> {
  return serveQueue(cli, engine);
}

/** Its log has a line for each study that ends. The rest is in `research logs`. */
export async function work(cli: Cli): Promise<void> {
  const { home } = cli.settings;
  requireWritable(home);
  let seen = lastNumber(home);
  const log = () => {
    for (const { number, study, event } of allEventsAfter(home, Math.min(seen, lastNumber(home)))) {
      seen = number;
      if (event.type === "ended")
        cli.report({ label: `${study} is ${event.state}. ${event.ending?.cause ?? ""}`.trim() });
    }
  };
  const logging = setInterval(log, LOG_MS);
  try {
    await serveForEver(cli, engine);
  } finally {
    clearInterval(logging);
  }
  cli.print({ home }, "");
}
