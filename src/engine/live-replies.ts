import type { Watcher } from "../inference/model.ts";
import type { Settings } from "../platform/settings.ts";
import { type LiveReply, removeLiveReply, writeLiveReply } from "../store/live-reply.ts";
import { maskSecrets } from "../store/secrets.ts";

const WRITE_EVERY_MS = 100;
/** Masking takes longer as a reply grows, so the pause grows with it. */
const PAUSE_PER_WORK = 40;

/** Keeps the reply that is being written where pages can read it. Of several at once, the one that began first. */
export class LiveReplies {
  private readonly underWay = new Map<symbol, LiveReply>();
  private written: LiveReply | undefined;
  private writing = false;
  private closed = false;

  constructor(
    private readonly settings: Pick<Settings, "home" | "apiKey">,
    private readonly id: string,
  ) {
    this.store(undefined);
  }

  follow(purpose: string): { watch: Watcher } & Disposable {
    const call = Symbol(purpose);
    let over = false;
    const set = (reply: LiveReply | undefined) => {
      if (over || this.closed) return;
      over = !reply;
      if (reply) this.underWay.set(call, reply);
      else this.underWay.delete(call);
      if (!this.writing) void this.keepUp();
    };
    return { watch: (text, model) => set({ purpose, model, text }), [Symbol.dispose]: () => set(undefined) };
  }

  close(): void {
    this.closed = true;
    this.store(undefined);
  }

  private async keepUp(): Promise<void> {
    this.writing = true;
    for (let [next] = this.underWay.values(); next !== this.written && !this.closed; [next] = this.underWay.values()) {
      this.written = next;
      const began = performance.now();
      const reply = next && (await this.masked(next));
      if (!this.closed) this.store(reply);
      const pause = Math.min(Math.max(WRITE_EVERY_MS, PAUSE_PER_WORK * (performance.now() - began)), 1000);
      await new Promise((wake) => setTimeout(wake, pause).unref());
    }
    this.writing = false;
  }

  private masked({ text, ...about }: LiveReply): Promise<LiveReply | undefined> {
    const { apiKey } = this.settings;
    return maskSecrets(settled(text, apiKey), apiKey).then(
      (safe) => ({ ...about, text: safe }),
      () => undefined,
    );
  }

  private store(reply: LiveReply | undefined): void {
    try {
      if (reply) writeLiveReply(this.settings.home, this.id, reply);
      else removeLiveReply(this.settings.home, this.id);
    } catch {
      // It is only for onlookers. The transcript gets the whole reply, and a failure there does stop the study.
    }
  }
}

/** Half a secret cannot be recognised, so whatever could still become one is held back. */
export function settled(text: string, apiKey = ""): string {
  const block = text.lastIndexOf("-----BEGIN");
  let end = block >= 0 && !/-----END[^-]*-----[^!#-~]/.test(text.slice(block)) ? block : text.length;
  // A key may have spaces in it.
  for (let length = Math.min(apiKey.length, end); length > 0; length--) {
    if (!text.endsWith(apiKey.slice(0, length), end)) continue;
    end -= length;
    break;
  }
  while (end > 0 && /[!#-~\uFFFD]/.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
