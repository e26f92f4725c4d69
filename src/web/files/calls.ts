import { readFileSync, type Stats } from "node:fs";
import { type Role, roleOf } from "../../platform/roles.ts";
import { Call } from "../../store/transcript.ts";
import { breathing } from "../breathing.ts";
import type { Visit } from "../lab.ts";
import { type Paging, paged } from "../pages.tsx";
import { Recent } from "../recent.ts";
import { notFound } from "../refusal.ts";
import type { OpenStudy } from "../workspace.ts";
import { itemsOf } from "./folders.ts";

const CALLS = 50;
const LARGEST_BYTES = 4_000_000;
const GIST_LENGTH = 160;

interface Listed {
  number: number;
  file: string;
  /** Its purpose, as the file's name spells it. */
  kind: string;
}

export interface CallSummary extends Pick<Call, "purpose" | "model"> {
  step: string[];
  role: Role;
  /** The model that was asked, if its fallback answered. */
  insteadOf: string | null;
  at: string;
  promptTokens: number;
  completionTokens: number;
  seconds: number;
  /** How many replies were refused. */
  refused: number;
  /** Why there is no answer. */
  problem: string | null;
  /** How the last reply begins. */
  gist: string;
}

export interface CallList {
  purpose: string;
  purposes: Record<string, number>;
  /** Newest first. A file that is damaged or very large has no `call`. */
  calls: { number: number; file: string; call: CallSummary | null }[];
  paging: Paging;
}

export interface CallView {
  number: number;
  file: string;
  previous: number | null;
  next: number | null;
  call: CallSummary | null;
  /** `repeated` counts the messages that were those of the exchange before, and are left out. */
  exchanges: (Call["exchanges"][number] & { repeated: number })[];
  answer: unknown;
}

const summaries = new Recent<{ changed: number; call: CallSummary | null }>(20 * CALLS);

export async function callList(c: Visit, study: OpenStudy): Promise<CallList> {
  const all = listed(study);
  const purpose = c.req.query("purpose") ?? "";
  const { items, paging } = paged(c, all.filter(({ kind }) => !purpose || kind === purpose).reverse(), CALLS);
  const [calls, breathe] = [[] as CallList["calls"], breathing()];
  for (const { number, file } of items) {
    calls.push({ number, file, call: summaryIn(study, file) });
    await breathe();
  }
  const counts = [...Map.groupBy(all, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length]);
  return { purpose, purposes: Object.fromEntries(counts), calls, paging };
}

export function callView(c: Visit, study: OpenStudy): CallView {
  const all = listed(study);
  const at = all.findIndex(({ number }) => number === Number(c.req.param("call")));
  if (!all[at]) throw notFound("This study has no such model call.");
  const { number, file } = all[at];
  const read = study.withFile(file, parse);
  const exchanges = (read?.shown.exchanges ?? []).map((exchange, index, { [index - 1]: before }) => {
    const fresh = exchange.messages.findIndex((message, place) => !Bun.deepEquals(message, before?.messages[place]));
    const repeated = fresh < 0 ? exchange.messages.length : fresh;
    return { ...exchange, messages: exchange.messages.slice(repeated), repeated };
  });
  const [previous = null, next = null] = [all[at - 1]?.number, all[at + 1]?.number];
  return {
    number,
    file,
    previous,
    next,
    call: read?.call ?? null,
    exchanges,
    answer: read?.shown.answer.ok ? read.shown.answer.value : null,
  };
}

function listed(study: OpenStudy): Listed[] {
  const calls = itemsOf(study.path, "transcript").flatMap(({ name, kind: type }) => {
    const [, number, kind = ""] = /^(\d+)-(.*)\.json$/.exec(name) ?? [];
    return number && type === "file" ? { number: Number(number), kind, file: `transcript/${name}` } : [];
  });
  return calls.sort((a, b) => a.number - b.number);
}

function summaryIn(study: OpenStudy, file: string): CallSummary | null {
  const key = `${study.path}/${file}`;
  const summary = study.withFile(file, (descriptor, stats) => {
    const known = summaries.get(key);
    if (known?.changed === stats.ctimeMs) return known;
    return summaries.set(key, { changed: stats.ctimeMs, call: parse(descriptor, stats)?.call ?? null });
  });
  return summary?.call ?? null;
}

function parse(descriptor: number, { size, mtime }: Stats): { shown: Call; call: CallSummary } | undefined {
  if (size > LARGEST_BYTES) return undefined;
  const text = readFileSync(descriptor, "utf8");
  let shown: Call;
  try {
    shown = Call.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
  const { path, purpose, model, insteadOf = null, exchanges, answer } = shown;
  const total = (field: "promptTokens" | "completionTokens" | "seconds") =>
    exchanges.reduce((sum, exchange) => sum + exchange[field], 0);
  const call = {
    ...{ step: path, purpose, role: roleOf(purpose), model, insteadOf, at: mtime.toISOString() },
    ...{ promptTokens: total("promptTokens"), completionTokens: total("completionTokens"), seconds: total("seconds") },
    refused: exchanges.filter(({ problem }) => problem !== undefined).length,
    problem: answer.ok ? null : answer.problem,
    gist: (exchanges.at(-1)?.text ?? "").slice(0, GIST_LENGTH).toWellFormed().replace(/\s+/g, " "),
  };
  return { shown, call };
}
