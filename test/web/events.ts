import type { Site } from "./site.ts";

export interface Sent {
  event: string;
  id?: string;
  data: string;
}

/** One connection to the event stream. `next` gives the next event that is wanted, and `sent` has all so far. */
export async function listen(site: Site, query: string, lastEventId?: string) {
  const closing = new AbortController();
  const headers: Record<string, string> = lastEventId === undefined ? {} : { "last-event-id": lastEventId };
  const response = await site.request(`/events${query}`, { headers, signal: closing.signal });
  const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  const sent: Sent[] = [];
  let unread = "";
  async function next(wanted: (sent: Sent) => boolean): Promise<Sent> {
    for (;;) {
      while (!unread.includes("\n\n")) {
        const { value, done } = await reader.read();
        if (done) throw new Error("The stream has ended.");
        unread += value;
      }
      const [block = "", ...rest] = unread.split("\n\n");
      unread = rest.join("\n\n");
      const field = (name: string) => new RegExp(`^${name}: ?(.*)$`, "m").exec(block)?.[1];
      const one = { event: field("event") ?? "", id: field("id"), data: field("data") ?? "" };
      sent.push(one);
      if (wanted(one)) return one;
    }
  }
  return { next, sent, [Symbol.dispose]: () => closing.abort() };
}
