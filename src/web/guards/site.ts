import type { MiddlewareHandler } from "hono";
import { Refusal } from "../refusal.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export function isLoopback(address: string): boolean {
  return LOOPBACK.includes(address) || address === "::1";
}

/** The name in a Host header, in lower case and without its port, which a tunnel may change. */
function nameIn(host: string): string | undefined {
  return /^(\[[\da-f:.]+\]|[\w.-]+)(:\d{1,5})?$/i.exec(host)?.[1]?.toLowerCase();
}

/** Stops DNS rebinding by the Host, and other sites' pages by the Origin. */
export function sameSite(allowedHosts: string[]): MiddlewareHandler {
  const allowed = [...LOOPBACK, ...allowedHosts.map((host) => host.toLowerCase())];
  return (c, next) => {
    const host = c.req.header("host") ?? "";
    if (!allowed.includes(nameIn(host) ?? ""))
      throw new Refusal(
        403,
        "This server does not answer to that name.",
        "Add the name with `research serve --allow-host`.",
      );
    const origin = c.req.header("origin");
    const foreign =
      origin !== undefined && !["http", "https"].some((scheme) => origin === `${scheme}://${host.toLowerCase()}`);
    // Browsers send no Origin with an image or a script, but say where the request is from.
    const embedded =
      /^(cross|same)-site$/.test(c.req.header("sec-fetch-site") ?? "") && c.req.header("sec-fetch-dest") !== "document";
    const unproven = origin === undefined && !["GET", "HEAD"].includes(c.req.method) && !c.req.header("authorization");
    if (foreign || embedded || unproven)
      throw new Refusal(
        403,
        "The request did not come from one of this server's pages.",
        "A program sends its token as `Authorization: Bearer TOKEN`.",
      );
    return next();
  };
}
