import { afterAll } from "bun:test";
import type { Context } from "../../src/platform/context.ts";
import { startServer } from "../../src/web/server.ts";
import { operatorToken } from "../../src/web/tokens.ts";

const closers: (() => Promise<void>)[] = [];

/** Call it once, at the top of a test file. */
export function closeSitesAfterAll(): void {
  afterAll(() => Promise.all(closers.splice(0).map((close) => close())));
}

/** The real server on a free port of loopback, and requests to it with the operator's token. */
export async function openSite(ctx: Context, { allowHost = [] as string[], variables = {}, port = 0 } = {}) {
  const stopping = new AbortController();
  const token = await operatorToken(ctx.settings.home, stopping.signal);
  const { url, closed } = startServer(
    { ...ctx, signal: stopping.signal },
    { host: "127.0.0.1", port, allowHost },
    variables,
  );
  const close = () => {
    stopping.abort();
    return closed;
  };
  closers.push(close);
  const request = (path: string, init: RequestInit = {}) =>
    fetch(url + path, { redirect: "manual", ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  const json = async (path: string) => (await request(`/api${path}`)).json();
  return {
    url,
    token,
    close,
    request,
    json,
    html: async (path: string) => (await request(path)).text(),
    post: (path: string, fields: Record<string, string> | FormData = {}, headers = {}) =>
      request(path, {
        method: "POST",
        headers,
        body: fields instanceof FormData ? fields : new URLSearchParams(fields),
      }),
    /** Waits for the task that a POST to /api began. */
    async finish(response: Response) {
      let task = await response.json();
      while (task.state === "running") task = await Bun.sleep(50).then(() => json(`/tasks/${task.id}`));
      return task;
    },
  };
}

export type Site = Awaited<ReturnType<typeof openSite>>;

/** Text that would be markup, a script or an htmx request if it were not escaped. */
export const HOSTILE = `"'><img src=x onerror=alert(1) hx-post=/sign-out hx-trigger=load></textarea><script>alert(1)</script>`;

export function isEscaped(html: string): boolean {
  return html.includes("&lt;img src=x") && !html.includes("<img src=x") && !html.includes("<script>alert");
}
