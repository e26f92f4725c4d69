import type { Child } from "hono/jsx";
import type { Paging } from "../src/web/pages.tsx";
import { useSurroundings } from "./layout.tsx";

export const grouped = (count: number): string => count.toLocaleString("en-GB");

type Tone = "good" | "warn" | "bad" | "busy" | "plain";

/** A verdict has none: a refuted hypothesis is as good a result as any. */
const TONES: Record<string, Tone> = {
  running: "busy",
  waiting: "warn",
  stopped: "bad",
  abandoned: "bad",
  failed: "bad",
  open: "warn",
  withheld: "bad",
  retracted: "bad",
  contested: "warn",
  reviewed: "good",
  replicated: "good",
  fixed: "good",
};

export function Badge({ word, tone }: { word: string | null | undefined; tone?: Tone }) {
  return word ? (
    <span class={`badge ${tone ?? (Object.hasOwn(TONES, word) ? TONES[word] : "plain")}`}>{word}</span>
  ) : null;
}

/** The harness's own advice, in which `commands` are set as code. */
export function Advice({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export function Notice({ tone = "plain", title, children }: { tone?: Tone; title?: string; children?: Child }) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      {title && <strong>{title}</strong>}
      {children}
    </div>
  );
}

export function Problem({ error, remedy }: { error: string; remedy: string }) {
  return (
    <Notice tone="bad" title={error}>
      <p>
        <Advice text={remedy} />
      </p>
    </Notice>
  );
}

export function Empty({ title, children }: { title: string; children?: Child }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Heading({ title, note, children }: { title: string; note?: Child; children?: Child }) {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {note && <p class="muted">{note}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

/** A row of readings. */
export function Figures({ items }: { items: { label: string; value: Child; note?: Child }[] }) {
  return (
    <dl class="figures">
      {items.map(({ label, value, note }) => (
        <div>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A table that scrolls sideways on a narrow screen, by keyboard too. */
export function Table({ label, children }: { label: string; children: Child }) {
  return (
    <section class="scroll" aria-label={label} tabindex={0}>
      <table class="list">{children}</table>
    </section>
  );
}

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { label: string; href: string; current: boolean; count?: number }[];
}) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a class="tab" href={tab.href} aria-current={tab.current ? "page" : undefined}>
          {tab.label}
          {tab.count ? <span class="count">{grouped(tab.count)}</span> : null}
        </a>
      ))}
    </nav>
  );
}

/** This page's address with some of its query changed. An empty value is taken out. */
export function useLink(): (changes: Record<string, string | number>) => string {
  const { path, url } = useSurroundings();
  return (changes) => {
    const query = new URLSearchParams(url.slice(path.length));
    for (const [name, value] of Object.entries(changes)) query.set(name, String(value));
    const kept = new URLSearchParams([...query].filter(([, value]) => value !== ""));
    return kept.size > 0 ? `${path}?${kept}` : path;
  };
}

export function Pager({ page, pages, total }: Paging) {
  const link = useLink();
  if (pages === 1) return null;
  return (
    <nav class="pager" aria-label="Pages">
      {page > 1 && (
        <a href={link({ page: page - 1 })} rel="prev">
          Previous
        </a>
      )}
      <span class="muted">
        Page {page} of {pages}, {grouped(total)} in all
      </span>
      {page < pages && (
        <a href={link({ page: page + 1 })} rel="next">
          Next
        </a>
      )}
    </nav>
  );
}

/** In the server's time zone, as the command line prints it. */
export function Time({ at, show = "minute" }: { at: string; show?: "day" | "minute" | "clock" }) {
  const date = new Date(at);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  const text = Number.isNaN(local.getTime()) ? at : local.toISOString().replace("T", " ");
  return <time datetime={at}>{show === "clock" ? text.slice(11, 19) : text.slice(0, show === "day" ? 10 : 16)}</time>;
}

/** An address that came with someone's data is a link only if it is a web address. */
export function OutsideLink({ url, children }: { url: string | undefined; children: Child }) {
  return url && /^https?:\/\//i.test(url) ? (
    <a href={url} rel="noreferrer">
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );
}

export function Field({ label, hint, children }: { label: string; hint?: Child; children: Child }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

/** A button that posts, with nothing to fill in. */
export function Action({
  to,
  kind,
  fields = {},
  children,
}: {
  to: string;
  kind?: "primary" | "danger";
  fields?: Record<string, string>;
  children: Child;
}) {
  return (
    <form method="post" action={to}>
      {Object.entries(fields).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      <button type="submit" class={kind}>
        {children}
      </button>
    </form>
  );
}
