import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { formatBytes } from "../../platform/units.ts";
import { Refusal } from "../refusal.ts";

export const UPLOAD_BYTES = 100e6;
const FORM_BYTES = 1e6;

function limit(maxSize: number, remedy: string): MiddlewareHandler {
  const onError = (): never => {
    throw new Refusal(413, `That is more than the ${formatBytes(maxSize)} that can be sent at once.`, remedy);
  };
  return bodyLimit({ maxSize, onError });
}

const upload = limit(
  UPLOAD_BYTES,
  "Send fewer files at a time, or add them on the command line, which has no such limit.",
);
const form = limit(FORM_BYTES, "Go back, and shorten it.");

/** Only a path that ends in /upload takes files. */
export const boundedBody: MiddlewareHandler = (c, next) => (c.req.path.endsWith("/upload") ? upload : form)(c, next);
