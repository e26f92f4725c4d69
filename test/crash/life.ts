import { join } from "node:path";
import { linesOf } from "../../src/machine/command.ts";
import { selfCommand } from "../../src/platform/self.ts";
import { userEnvironment } from "../support/process.ts";
import type { Site } from "./site.ts";
import type { Trap } from "./traps.ts";

const TRIPWIRE = join(import.meta.dir, "tripwire.ts");
const MOST_OVERTAKEN = 1;

/** One process of the real command line, from its start to its end. */
export interface Life {
  /** Null when it was killed. */
  status: number | null;
  /** Its stderr, without the tripwire's lines. */
  said: string;
  /** Where its trap sprang. */
  sprung?: string;
  boundaries: string[];
  /** When it made each record, and last of all when it ended. */
  timesMs: number[];
}

/** `kept` is the number of records that earlier lives made. */
export async function live(site: Site, args: string[], trap: Trap, kept: number, onRecord = () => {}): Promise<Life> {
  const [bun = "", ...rest] = selfCommand(args);
  const child = Bun.spawn(site.inside([bun, `--preload=${TRIPWIRE}`, ...rest]), {
    cwd: site.cwd,
    env: userEnvironment({ ...site.env, CRASH_TRAP: JSON.stringify(trap), CRASH_KEPT: `${kept}` }),
    stdio: ["ignore", "ignore", "pipe"],
  });
  const life: Life = { status: null, said: "", boundaries: [], timesMs: [] };
  let timer: Timer | undefined;
  let overtaken = 0;
  for await (const line of linesOf(child.stderr)) {
    if (!line.startsWith("tripwire ")) {
      if (line) life.said += `${line}\n`;
      continue;
    }
    const event = JSON.parse(line.slice("tripwire ".length));
    if (event.boundary) life.boundaries.push(event.boundary);
    if (event.kept) {
      life.timesMs.push(performance.now());
      onRecord();
      // A wait of the reference may be gone here, and the study must not run far past the moment.
      if (timer && ++overtaken > MOST_OVERTAKEN) child.kill("SIGKILL");
    }
    if (!event.sprung) continue;
    life.sprung = event.sprung;
    if (trap.kind === "moment") timer = setTimeout(() => child.kill("SIGKILL"), trap.delayMs);
  }
  await child.exited;
  clearTimeout(timer);
  life.timesMs.push(performance.now());
  return { ...life, status: child.exitCode };
}
