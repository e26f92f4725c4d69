import type { Hono } from "hono";
import type { Child } from "hono/jsx";
import { Frame, type Surroundings } from "../../views/layout.tsx";
import { BadInput } from "../platform/errors.ts";
import { assetUrls } from "./assets.ts";
import type { Env, Visit } from "./lab.ts";
import type { Task } from "./tasks.ts";

export type App = Hono<Env>;

export function wantsJson(c: Visit): boolean {
  return c.req.path.startsWith("/api/");
}

/** A whole document. `view` starts with a `Page`. */
export function render(c: Visit, view: Child, status: Parameters<Visit["status"]>[0] = 200): Response {
  const { pathname, search } = new URL(c.req.url);
  const around: Surroundings = { path: pathname, url: pathname + search, person: c.var.person, assets: assetUrls() };
  c.status(status);
  return c.html(`<!doctype html>${<Frame value={around}>{view}</Frame>}`);
}

/** A page at `path`, and at `/api` + `path` the data that it shows, as JSON. */
export function page<Data extends object>(
  app: App,
  path: string,
  load: (c: Visit) => Data | Promise<Data>,
  view: (data: Data) => Child,
): void {
  app.get(path, async (c) => render(c, view(await load(c))));
  app.get(`/api${path}`, async (c) => c.json(await load(c)));
}

/** What was posted, by name. JSON, which a program may send, is read as the same fields. */
export class Fields {
  constructor(private readonly entries: [string, string | File][]) {}

  static async of(c: Visit): Promise<Fields> {
    const type = c.req.header("content-type") ?? "";
    try {
      if (!type) return new Fields([]);
      if (!type.startsWith("application/json"))
        return new Fields([...(await c.req.formData()).entries()] as [string, string | File][]);
      const pairs = Object.entries(await c.req.json<object>()).flatMap(([name, given]) =>
        [given].flat().map((value) => [name, value]),
      );
      return new Fields(
        pairs.filter(([, value]) => value !== null && value !== false).map(([name, value]) => [name, String(value)]),
      );
    } catch (cause) {
      if (cause instanceof BadInput) throw cause;
      throw new BadInput("What was sent cannot be read.", "Send a form, or one JSON object.", { cause });
    }
  }

  /** Browsers send line breaks as CR LF. */
  all(name: string): string[] {
    return this.entries.flatMap(([key, value]) =>
      key === name && typeof value === "string" ? value.replaceAll("\r\n", "\n") : [],
    );
  }

  /** Empty when it is absent. */
  text(name: string): string {
    return this.all(name)[0] ?? "";
  }

  files(name: string): File[] {
    return this.entries.flatMap(([key, value]) =>
      key === name && typeof value !== "string" && value.name ? value : [],
    );
  }
}

/** Where the visitor goes next: to a page, with what a program gets instead; to a task's page; or nowhere, with this response. */
export type Done = { url: string; value?: unknown } | Task | Response;

/** A change, by POST to `path` or to `/api` + `path`. Nothing else may change the home. */
export function action(app: App, path: string, act: (c: Visit, fields: Fields) => Done | Promise<Done>): void {
  const handle = async (c: Visit) => {
    const done = await act(c, await Fields.of(c));
    if (done instanceof Response) return done;
    if ("state" in done)
      return wantsJson(c)
        ? c.json(done, 202, { Location: `/api/tasks/${done.id}` })
        : c.redirect(`/tasks/${done.id}`, 303);
    return wantsJson(c) ? c.json(done.value ?? {}) : c.redirect(done.url, 303);
  };
  app.post(path, handle);
  app.post(`/api${path}`, handle);
}

/** A whole number from the query, within its bounds. */
export function numberIn(c: Visit, name: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  const given = Math.trunc(Number(c.req.query(name)));
  return Number.isNaN(given) ? least : Math.max(least, Math.min(given, most));
}

export interface Paging {
  page: number;
  pages: number;
  total: number;
}

/** The part of a list that `?page=` names. */
export function paged<T>(c: Visit, items: T[], size: number): { items: T[]; paging: Paging } {
  const pages = Math.max(1, Math.ceil(items.length / size));
  const number = numberIn(c, "page", 1, pages);
  return {
    items: items.slice((number - 1) * size, number * size),
    paging: { page: number, pages, total: items.length },
  };
}
