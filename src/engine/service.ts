import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { BadInput } from "../platform/errors.ts";
import { isLocked, tryLock } from "../platform/lock.ts";
import { type Settings, serverOf } from "../platform/settings.ts";
import type { Order } from "../store/queue.ts";

/** Whoever looks for the service holds its lock for a moment. */
const TRIES = 20;
const RETRY_MS = 25;

const Notice = z.object({ version: z.literal(1), keyFor: z.string().optional() });

function lockOf(home: string): string {
  return join(home, "service.lock");
}

/** Makes this process the one that other commands leave their studies to, until it is released or dies. */
export async function announceService(settings: Settings): Promise<{ release(): void }> {
  const path = lockOf(settings.home);
  for (let tries = 0; tries < TRIES; tries++) {
    const lock = tryLock(path);
    if (lock) {
      writeFileSync(path, JSON.stringify({ version: 1, keyFor: settings.apiKey ? serverOf(settings) : undefined }));
      return lock;
    }
    await Bun.sleep(RETRY_MS);
  }
  throw new BadInput(`Another \`research work\` serves ${settings.home}.`, "Stop it, or give this one another home.");
}

export function serviceAlive(home: string): boolean {
  return isLocked(lockOf(home));
}

export function serviceWillRun(home: string, order: Order): boolean {
  if (!serviceAlive(home)) return false;
  if (!order.needsKey) return true;
  const notice = Notice.safeParse(JSON.parse(readFileSync(lockOf(home), "utf8") || "{}"));
  return notice.data?.keyFor === serverOf(order.settings);
}
