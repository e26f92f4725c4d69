import { createHmac } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { sha256 } from "../../platform/hash.ts";
import type { Env, Visit } from "../lab.ts";
import { Refusal } from "../refusal.ts";
import { equal, type Holder, holderOf, holders } from "../tokens.ts";

const SESSION_SECONDS = 30 * 24 * 3600;

/** Browsers do not keep cookies apart by port, so each home has its own. */
function cookieName(c: Visit): string {
  return `research-${sha256(c.var.lab.settings.home).slice(0, 8)}`;
}

/** It is not the token, and it ends with the token. */
function signature({ hash }: Holder, expires: string): string {
  return createHmac("sha256", hash).update(expires).digest("base64url");
}

export function signIn(c: Visit, token: string): void {
  const holder = holderOf(c.var.lab.settings.home, token.trim());
  if (!holder) throw new Refusal(401, "That token is not valid.", "Ask whoever runs this server for a new one.");
  const expires = String(Date.now() + SESSION_SECONDS * 1000);
  const secure = c.req.header("x-forwarded-proto") === "https";
  const options = { httpOnly: true, sameSite: "Strict", path: "/", maxAge: SESSION_SECONDS, secure } as const;
  setCookie(c, cookieName(c), `${expires}.${signature(holder, expires)}`, options);
}

export function signOut(c: Visit): void {
  deleteCookie(c, cookieName(c), { path: "/" });
}

/** Read afresh each time, so that a revoked token stops working at once. */
export function visitor(c: Visit): Holder | undefined {
  const { home } = c.var.lab.settings;
  const header = c.req.header("authorization");
  if (header) return holderOf(home, header.replace(/^Bearer +/i, ""));
  const [expires = "", signed = ""] = (getCookie(c, cookieName(c)) ?? "").split(".");
  if (!(Number(expires) > Date.now())) return undefined;
  return holders(home).find((holder) => equal(signature(holder, expires), signed));
}

export const signedIn: MiddlewareHandler<Env> = async (c, next) => {
  const token = c.req.method === "GET" && c.req.path === "/" ? c.req.query("token") : undefined;
  if (token !== undefined) {
    signIn(c, token);
    return c.redirect("/", 303);
  }
  const holder = visitor(c);
  if (!holder)
    throw new Refusal(
      401,
      "A token is needed.",
      "Open the address that `research serve` printed, or give your own token.",
    );
  c.set("person", holder.name);
  return next();
};
