import { Interrupted } from "../platform/errors.ts";
import type { Ending } from "../store/course.ts";
import { addEvent, type Ended } from "../store/events.ts";
import { type Order, type Place, unclaim } from "../store/queue.ts";
import { endingOf, markStopped, stopped, storedEnd } from "./advance.ts";
import { orphanEnding } from "./status.ts";

const ALONE_AFTER = 2;
const GIVE_UP_AFTER = 3;

/** So that the next death, if it comes, is this study's own doing. */
export function runsAlone({ deaths = 0 }: Order): boolean {
  return deaths >= ALONE_AFTER;
}

/**
 * How a study whose owner died has ended, or nothing if it is back in line. It may be what killed its owner,
 * so only a service's study is taken up unasked, and not for ever.
 */
export function afterDeath(home: string, { study, stopping, order }: Place): Ended | undefined {
  try {
    const end = storedEnd(home, study);
    if (["finished", "abandoned", "waiting"].includes(end.state)) return end;
    const deaths = order.deaths === undefined || stopping ? undefined : order.deaths + 1;
    if (deaths !== undefined && deaths < GIVE_UP_AFTER) {
      const again = { ...order, deaths };
      const label = `The process that ran this study died. It is taken up again${runsAlone(again) ? ", alone" : ""}.`;
      addEvent(home, study, { type: "progress", label });
      unclaim(home, study, again);
      return undefined;
    }
    const ending = stopping ? endingOf(new Interrupted(), study) : deaths ? braked(study) : orphanEnding(study);
    markStopped(home, study, ending);
    return { ...stopped(ending), orphaned: !stopping && !deaths };
  } catch (error) {
    return stopped(endingOf(error, study));
  }
}

function braked(study: string): Ending {
  return {
    cause: `The process that ran it died ${GIVE_UP_AFTER} times, the last with no other study running, so it is not taken up again.`,
    remedy: `Look for the cause, such as a lack of memory, in the system's log. Then run \`research resume ${study}\`.`,
    exitCode: 1,
  };
}
