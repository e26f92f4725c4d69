import type { z } from "zod";
import { BadInput } from "../platform/errors.ts";

export function flagValue<T>(flag: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [cause, remedy = ""] = (parsed.error.issues[0]?.message ?? "").split(/(?<=\.) /);
  throw new BadInput(`${flag} ${cause}`, remedy);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
