import { describe, expect, test } from "bun:test";
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createApp } from "../../src/web/app.tsx";
import { argumentsOf } from "../../src/web/commands.ts";
import { startServer } from "../../src/web/server.ts";
import { issueToken, operatorToken, revokeToken } from "../../src/web/tokens.ts";
import { openStudy } from "../../src/web/workspace.ts";
import { research } from "../engine/processes.ts";
import { newStudy } from "../engine/script.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const ctx = testContext();
const { home } = ctx.settings;
const id = await newStudy(ctx, HOSTILE);
const site = await openSite(ctx, { allowHost: ["Lab.example"] });
const bare = (path: string, init: RequestInit = {}) => fetch(site.url + path, { redirect: "manual", ...init });
const cookieOf = async (token: string) =>
  (await bare(`/?token=${token}`)).headers.get("set-cookie")?.split(";")[0] ?? "";
const routes = createApp({ ...ctx, variables: {} } as Parameters<typeof createApp>[0]).routes.filter(
  ({ method }) => method !== "ALL",
);

describe("the address", () => {
  test("is loopback unless the names that others use are listed", () => {
    expect(site.url).toStartWith("http://127.0.0.1:");
    expect(() => startServer(ctx, { host: "0.0.0.0", port: 0, allowHost: [] })).toThrow("must be listed");
    expect(() => startServer(ctx, { host: "127.0.0.1", port: 0, allowHost: ["*"] })).toThrow('cannot be "*"');
  });

  test("that is taken gives a remedy", async () => {
    const { status, stderr } = await research(ctx, "serve", "--port", new URL(site.url).port);
    expect([status, stderr]).toEqual([2, expect.stringContaining("another --port")]);
  });
});

describe("a token", () => {
  test("is needed on every route but the sign-in, the assets and /healthz", async () => {
    const open = new Set<string>();
    for (const { method, path } of routes) {
      const response = await bare(path.replace(/:\w+(\{.*?\})?/g, "x"), { method, headers: { origin: site.url } });
      if (response.status !== 401) open.add(path);
    }
    expect(routes.length).toBeGreaterThan(10);
    expect([...open]).toEqual(["/healthz", "/assets/:version/:name"]);
    expect(await (await bare("/healthz")).json()).toEqual({ ok: true });
  });

  test("is exchanged for a cookie that scripts and other sites cannot use, and leaves the address", async () => {
    const response = await bare(`/?token=${site.token}`);
    expect([response.status, response.headers.get("location")]).toEqual([303, "/"]);
    const cookie = response.headers.get("set-cookie") ?? "";
    expect(cookie).toMatch(/HttpOnly.*SameSite=Strict/);
    expect(cookie).not.toContain(site.token);
    expect((await bare("/studies", { headers: { cookie: await cookieOf(site.token) } })).status).toBe(200);
  });

  test("that is wrong, and a cookie that was altered, open nothing", async () => {
    expect((await bare("/?token=wrong")).headers.has("set-cookie")).toBe(false);
    expect((await site.request("/api/studies", { headers: { authorization: "Bearer " } })).status).toBe(401);
    const longer = (await cookieOf(site.token)).replace("=", "=9");
    expect((await bare("/studies", { headers: { cookie: longer } })).status).toBe(401);
  });

  test("of a person names them, is stored only as a hash, and ends their session and stream when it is revoked", async () => {
    const token = await issueToken(home, "Reviewer A", ctx.signal);
    const headers = { cookie: await cookieOf(token) };
    expect(await (await bare("/studies", { headers })).text()).toContain("Reviewer A");
    expect(readFileSync(join(home, "tokens.json"), "utf8")).not.toContain(token);
    expect(statSync(join(home, "tokens.json")).mode & 0o777).toBe(0o600);
    const stream = await bare("/events", { headers });
    await revokeToken(home, "reviewer a", ctx.signal);
    expect(await stream.text()).toContain("event: changed");
    expect((await bare("/studies", { headers })).status).toBe(401);
  });

  test("of the operator lasts until it is renewed", async () => {
    const other = testContext();
    const first = await operatorToken(other.settings.home, ctx.signal);
    expect(await operatorToken(other.settings.home, ctx.signal)).toBe(first);
    expect(JSON.parse((await research(other, "tokens", "renew", "--json")).stdout).token).not.toBe(first);
  });

  test.each([
    ["/library", "/library"],
    ["//other.example", "/"],
    ["/\\other.example", "/"],
    ["https://other.example", "/"],
  ])("typed on the page for %s leads to %s", async (next, location) => {
    const body = new URLSearchParams({ token: site.token, next });
    expect(
      (await bare("/sign-in", { method: "POST", body, headers: { origin: site.url } })).headers.get("location"),
    ).toBe(location);
  });
});

describe("a request", () => {
  test.each([
    ["localhost:9000", 200],
    ["[::1]:9000", 200],
    ["lab.EXAMPLE", 200],
    ["other.example", 403],
    ["localhost.other.example", 403],
    ["127.0.0.1.other.example:80", 403],
  ])("with the Host %s gets %d, on /healthz too", async (host, status) => {
    for (const path of ["/studies", "/healthz"])
      expect((await site.request(path, { headers: { host } })).status).toBe(status);
  });

  test.each(["https://other.example", "null", "http://127.0.0.1:1"])(
    "from the Origin %s is refused, even a GET",
    async (origin) => {
      expect((await site.request("/api/studies", { headers: { origin } })).status).toBe(403);
      expect((await site.post("/sign-out", {}, { origin })).status).toBe(403);
    },
  );

  test("that posts with a cookie must name this Origin", async () => {
    const cookie = await cookieOf(site.token);
    expect((await bare("/sign-out", { method: "POST", headers: { cookie } })).status).toBe(403);
    const out = await bare("/sign-out", { method: "POST", headers: { cookie, origin: site.url } });
    expect(out.headers.get("set-cookie")).toContain("Max-Age=0");
  });

  test("that another site embeds is refused, and a link from one is not", async () => {
    const from = (dest: string) =>
      site.request("/studies", { headers: { "sec-fetch-site": "same-site", "sec-fetch-dest": dest } });
    expect([(await from("image")).status, (await from("document")).status]).toEqual([403, 200]);
  });

  test("with too large a form is told the limit", async () => {
    const response = await site.post("/api/start", { topic: "x".repeat(1_100_000) });
    expect([response.status, (await response.json()).error]).toEqual([413, expect.stringContaining("1.0 MB")]);
  });

  test("cannot name a file of the machine as data, a model or a protocol", async () => {
    const file = join(temporaryFolder(), "private.csv");
    writeFileSync(file, "a,b\n1,2\n");
    for (const field of ["data", "model", "protocol"])
      expect((await site.post("/api/start", { topic: "trees", [field]: file })).status).toBe(400);
  });

  test("stays text in a command", () => {
    const command = {
      name: ["start"],
      flags: { topic: "--sandbox none", gate: ["plan"], count: "" },
      operands: ["-x"],
    };
    expect(argumentsOf(command)).toEqual(["start", "--json", "--topic=--sandbox none", "--gate=plan", "--", "-x"]);
  });
});

describe("an answer", () => {
  test.each(["/studies", "/absent", "/api/studies", "/healthz"])(
    "to %s allows nothing inline and no frame",
    async (path) => {
      for (const { headers } of [await site.request(path), await bare(path)]) {
        expect(headers.get("content-security-policy")).toMatch(
          /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/,
        );
        expect(headers.get("content-security-policy")).not.toContain("unsafe");
        expect(headers.get("x-content-type-options")).toBe("nosniff");
      }
    },
  );

  test("escapes topics, queries and errors", async () => {
    const typed = encodeURIComponent(HOSTILE);
    const pages = ["/studies", `/studies?q=${typed}`, `/start?topic=${typed}`, `/start?follow-up=${typed}`].map(
      site.html,
    );
    const refused = (await site.post("/start", { model: HOSTILE })).text();
    expect((await Promise.all([...pages, refused])).map(isEscaped)).toEqual(Array(5).fill(true));
  });
});

describe("a study's files", () => {
  const study = openStudy(home, id);
  const outside = temporaryFolder();
  writeFileSync(join(outside, "private.txt"), "private");
  mkdirSync(join(study.path, "experiment"));
  writeFileSync(join(study.path, "experiment/plain.log"), "plain");
  symlinkSync(join(outside, "private.txt"), join(study.path, "experiment/link.log"));
  symlinkSync(outside, join(study.path, "experiment/folder"));
  Bun.spawnSync(["mkfifo", join(study.path, "experiment/pipe")]);

  test.each(["experiment/link.log", "experiment/folder/private.txt", "experiment/pipe"])(
    "do not include %s",
    (file) => {
      expect(study.read("experiment/plain.log")).toBe("plain");
      expect(() => study.read(file)).toThrow("not a plain file");
    },
  );

  test.each(["../../tokens.json", join(outside, "private.txt"), ".git/config", "experiment", "a\0b"])(
    "cannot be left by %j",
    (file) => {
      expect(study.read(file)).toBeUndefined();
    },
  );

  test.each(["..", `../studies/${id}`, "", "absent"])("are not opened by the id %j", (name) => {
    expect(() => openStudy(home, name)).toThrow("no such study");
  });
});
