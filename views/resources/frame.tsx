import type { Child } from "hono/jsx";
import { formatBytes } from "../../src/platform/units.ts";
import type { Later } from "../../src/web/resources/later.ts";
import { Page, useSurroundings } from "../layout.tsx";
import { Field, Problem, Tabs, useLink } from "../parts.tsx";

const TABS = { data: "Data", protocols: "Protocols", skills: "Skills", models: "Models", layers: "Layers" };

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function ResourcePage({ tab, title, children }: { tab: keyof typeof TABS; title?: string; children: Child }) {
  const tabs = Object.entries(TABS).map(([path, label]) => ({ label, href: `/${path}`, current: path === tab }));
  return (
    <Page title={title ?? TABS[tab]}>
      <div class="stack res-page">
        <Tabs label="Resources" tabs={tabs} />
        {children}
      </div>
    </Page>
  );
}

export function Section({ title, note, children }: { title: string; note?: Child; children: Child }) {
  return (
    <section class="stack tight res-section">
      <h2>{title}</h2>
      {note && <p class="muted">{note}</p>}
      {children}
    </section>
  );
}

/** Those with no value are left out. */
export function Pairs({ pairs }: { pairs: Record<string, Child> }) {
  return (
    <dl class="pairs">
      {Object.entries(pairs)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </>
        ))}
    </dl>
  );
}

/** The part of a page that a slow command fills in. A page has at most one. */
export function Awaited<T>({ later, what, show }: { later: Later<T>; what: string; show: (value: T) => Child }) {
  const { value, failure, current } = later;
  const url = useLink()({ wait: "yes" });
  return (
    <div id="awaited" class="stack">
      {failure && <Problem {...failure} />}
      {value && show(value)}
      {!current && (
        <p
          id="awaiting"
          class="muted"
          role="status"
          hidden={Boolean(value ?? failure)}
          hx-get={url}
          hx-trigger="load"
          hx-target="#awaited"
          hx-select="#awaited"
          hx-swap="outerMorph"
        >
          Reading {what}…{" "}
          <noscript>
            <a href={url}>Show it</a>
          </noscript>
        </p>
      )}
    </div>
  );
}

/** As the visitor types, it draws #results again and puts the query in the address. */
export function SearchBox({ query, label, hint }: { query: string; label: string; hint: string }) {
  const { path } = useSurroundings();
  return (
    <search class="res-search">
      <form
        action={path}
        hx-get={path}
        hx-trigger="input delay:200ms, submit"
        hx-target="#results"
        hx-select="#results"
        hx-swap="outerHTML"
        hx-replace-url="true"
        hx-sync="this:replace"
      >
        <input type="search" name="q" value={query} placeholder={hint} aria-label={label} aria-keyshortcuts="/" />
      </form>
    </search>
  );
}

interface Choosing {
  label: string;
  name: string;
  hint: string;
  bytes: number;
  files?: number;
}

export function FileField({ label, name, hint, bytes, files = 1 }: Choosing) {
  const limit = `Up to ${formatBytes(bytes)}${files > 1 ? ` and ${files} files at a time` : ""}.`;
  return (
    <Field label={label} hint={`${hint} ${limit}`}>
      <input
        type="file"
        class="res-file"
        name={name}
        multiple={files > 1}
        required
        data-most-bytes={bytes}
        data-most-files={files}
        data-too-much={`That is too much to send. ${limit} The command line has no such limit.`}
      />
    </Field>
  );
}
