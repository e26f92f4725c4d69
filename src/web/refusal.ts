import type { ContentfulStatusCode } from "hono/utils/http-status";
import { BadInput } from "../platform/errors.ts";

/** Bad input with an HTTP status of its own. Any other is answered with 400. */
export class Refusal extends BadInput {
  constructor(
    readonly status: ContentfulStatusCode,
    message: string,
    remedy: string,
  ) {
    super(message, remedy);
  }
}

export function notFound(message: string, remedy = "Check the address."): Refusal {
  return new Refusal(404, message, remedy);
}
