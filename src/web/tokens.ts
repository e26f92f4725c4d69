import { randomBytes, timingSafeEqual } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { BadInput } from "../platform/errors.ts";
import { prettyJson, writeAtomic } from "../platform/files.ts";
import { sha256 } from "../platform/hash.ts";
import { withLock } from "../platform/lock.ts";
import { sameName } from "../stages/people/said.ts";
import { readStored } from "../store/stored.ts";

const PRIVATE = 0o600;

const Tokens = z.object({
  version: z.literal(1),
  /** Kept as it is, so that `serve` can print it each time. */
  operator: z.string().min(32),
  people: z.array(z.object({ name: z.string(), hash: z.string(), created: z.iso.datetime() })),
});
type Tokens = z.infer<typeof Tokens>;

/** Whoever has a token. The operator's has no name. */
export interface Holder {
  name: string | null;
  hash: string;
}

export function holders(home: string): Holder[] {
  const tokens = read(home);
  return tokens ? [{ name: null, hash: sha256(tokens.operator) }, ...tokens.people] : [];
}

export function holderOf(home: string, token: string): Holder | undefined {
  const hash = sha256(token);
  return holders(home).find((holder) => equal(holder.hash, hash));
}

export function people(home: string): { name: string; created: string }[] {
  return (read(home)?.people ?? []).map(({ name, created }) => ({ name, created }));
}

export async function operatorToken(home: string, signal: AbortSignal, renew = false): Promise<string> {
  const kept = renew ? undefined : read(home);
  return (kept ?? (await change(home, signal, (tokens) => (renew ? { ...tokens, operator: newToken() } : tokens))))
    .operator;
}

/** It replaces any that the person has. */
export async function issueToken(home: string, name: string, signal: AbortSignal): Promise<string> {
  const token = newToken();
  const person = { name, hash: sha256(token), created: new Date().toISOString() };
  await change(home, signal, (tokens) => ({ ...tokens, people: [...without(tokens, name), person] }));
  return token;
}

export async function revokeToken(home: string, name: string, signal: AbortSignal): Promise<void> {
  await change(home, signal, (tokens) => {
    const people = without(tokens, name);
    if (people.length < tokens.people.length) return { ...tokens, people };
    throw new BadInput(`Nobody called "${name}" has a token.`, "Run `research tokens list`.");
  });
}

export function equal(one: string, other: string): boolean {
  const [a, b] = [Buffer.from(one), Buffer.from(other)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function without({ people }: Tokens, name: string): Tokens["people"] {
  return people.filter((person) => sameName(person.name) !== sameName(name));
}

function newToken(): string {
  return randomBytes(32).toString("base64url");
}

function read(home: string): Tokens | undefined {
  return readStored(join(home, "tokens.json"), Tokens, "Delete that file. Everyone then needs a new token.");
}

function change(home: string, signal: AbortSignal, next: (tokens: Tokens) => Tokens): Promise<Tokens> {
  return withLock(join(home, "tokens.lock"), signal, async () => {
    const tokens = next(read(home) ?? { version: 1, operator: newToken(), people: [] });
    writeAtomic(join(home, "tokens.json"), prettyJson(tokens), PRIVATE);
    return tokens;
  });
}
