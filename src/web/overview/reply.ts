import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Failure } from "../../platform/errors.ts";
import { type Role, roleOf } from "../../platform/roles.ts";
import { parseJson } from "../../stages/artifacts.ts";
import { readLiveReply } from "../../store/live-reply.ts";
import { Recent } from "../recent.ts";
import type { OpenStudy } from "../workspace.ts";

const FOLDER = "transcript";
const SETTLED_MS = 50;

export interface ShownReply {
  /** False for the last call that finished. */
  live: boolean;
  role: Role;
  purpose: string;
  model: string;
  text: string;
}

const Call = z.object({ purpose: z.string(), model: z.string(), exchanges: z.array(z.object({ text: z.string() })) });
const finished = new Recent<{ changed: number; reply: ShownReply | null }>(16);

/** What its model is writing, or else wrote last. */
export function replyOf(home: string, study: OpenStudy, running: boolean): ShownReply | null {
  const live = running ? readLiveReply(home, study.record.id) : undefined;
  if (live) return { live: true, role: roleOf(live.purpose), ...live };
  const folder = lstatSync(join(study.path, FOLDER), { throwIfNoEntry: false });
  if (!folder?.isDirectory()) return null;
  const known = finished.get(study.path);
  if (known?.changed === folder.ctimeMs) return known.reply;
  const reply = lastFinished(study);
  // File times tick coarsely, so a folder that has just changed could change again and keep its time.
  if (Date.now() - folder.ctimeMs > SETTLED_MS) finished.set(study.path, { changed: folder.ctimeMs, reply });
  return reply;
}

function lastFinished(study: OpenStudy): ShownReply | null {
  const names = readdirSync(join(study.path, FOLDER)).filter((name) => /^\d+-.*\.json$/.test(name));
  if (names.length === 0) return null;
  const last = names.reduce((a, b) => (Number.parseInt(a, 10) > Number.parseInt(b, 10) ? a : b));
  try {
    const { purpose, model, exchanges } = parseJson(study.read(`${FOLDER}/${last}`) ?? "", Call, last);
    return { live: false, role: roleOf(purpose), purpose, model, text: exchanges.at(-1)?.text ?? "" };
  } catch (error) {
    // The transcript's own page says what is wrong with it.
    if (error instanceof Failure) return null;
    throw error;
  }
}
