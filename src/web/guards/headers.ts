import type { MiddlewareHandler } from "hono";

/** Nothing inline, nothing evaluated, and nothing from elsewhere. */
export const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
].join("; ");

/** For what a study wrote or drew, should a browser open it as a document. */
export const FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox; frame-ancestors 'none'";

const ALWAYS = {
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  // With no-referrer, a form's Origin would be null.
  "Referrer-Policy": "same-origin",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
};
const UNLESS_SET = { "Content-Security-Policy": `${PAGE_POLICY}; frame-ancestors 'none'`, "Cache-Control": "no-store" };

export const strictHeaders: MiddlewareHandler = async (c, next) => {
  await next();
  for (const [name, value] of Object.entries(ALWAYS)) c.res.headers.set(name, value);
  for (const [name, value] of Object.entries(UNLESS_SET)) if (!c.res.headers.has(name)) c.res.headers.set(name, value);
};
