import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { Reference } from "../../src/evidence/reference.ts";
import type { Document, Section } from "../../src/paper/document.ts";
import { numberingOf } from "../../src/paper/numbering.ts";
import { referenceEntry } from "../../src/paper/references.ts";
import { OutsideLink } from "../parts.tsx";
import { type Addresses, servedAddresses } from "./addresses.ts";
import { blockOf } from "./blocks.tsx";
import { prose, run, styled } from "./prose.tsx";

interface Props {
  /** The study's. */
  id: string;
  document: Document;
  to?: Addresses;
  /** Above the table of contents, or above the paper where there is no room beside it. */
  children?: Child;
}

interface Chapter extends Section {
  number: string;
}

const articles = new WeakMap<Document, { id: string; html: string }>();

/** It fits the width that it is given. A page holds at most one. */
export function Paper({ id, document, to, children }: Props) {
  const { sections, appendices } = chaptersOf(document);
  const { references } = document;
  return (
    <div class="paper-room">
      <div class="paper-layout">
        <div class="paper-margin">
          {children}
          <nav class="paper-contents" aria-label="Contents">
            <a href="#paper">Summary</a>
            {sections.map(entry)}
            {references.length > 0 && <a href="#references">References</a>}
            {appendices.map(entry)}
          </nav>
          <Authorship />
          <p class="paper-keys muted" hidden>
            Tab stops once in each paragraph and table. The arrow keys move among its numbers.
          </p>
        </div>
        {to ? article(document, to) : servedArticle(id, document)}
      </div>
    </div>
  );
}

function chaptersOf({ sections, appendices }: Document): Record<"sections" | "appendices", Chapter[]> {
  return {
    sections: sections.map((section, index) => ({ ...section, number: String(index + 1) })),
    appendices: appendices.map((section, index) => ({ ...section, number: String.fromCharCode(65 + index) })),
  };
}

/** A large study's has thousands of links, so it is set once for each version of the document. */
function servedArticle(id: string, document: Document): Child {
  if (articles.get(document)?.id !== id)
    articles.set(document, { id, html: String(article(document, servedAddresses(id))) });
  return raw(articles.get(document)?.html);
}

function article(document: Document, to: Addresses): Child {
  const setting = { numbering: numberingOf(document), to };
  const { title, byline, notice, abstract, glance, opening, references } = document;
  const { sections, appendices } = chaptersOf(document);
  const chapter = ({ number, title: heading, blocks }: Chapter) => (
    <section id={`section-${number}`}>
      <h3>
        <span>{number}</span> {heading}
      </h3>
      {blocks.map((block) => blockOf(block, setting))}
    </section>
  );
  return (
    <article class="paper" id="paper">
      <header>
        <h2>{run(title, setting)}</h2>
        {byline.map((line) => (
          <p>{line}</p>
        ))}
      </header>
      {notice.length > 0 && <p class="paper-notice">{prose(notice, setting)}</p>}
      {abstract.length > 0 && (
        <p>
          <strong>Abstract.</strong> {prose(abstract, setting)}
        </p>
      )}
      {glance.length > 0 && (
        <dl class="paper-glance">
          {glance.map(({ label, sentences }) => (
            <>
              <dt>{label}</dt>
              <dd>{prose(sentences, setting)}</dd>
            </>
          ))}
        </dl>
      )}
      {opening.map((block) => blockOf(block, setting))}
      {sections.map(chapter)}
      {references.length > 0 && (
        <section id="references">
          <h3>References</h3>
          <ol class="paper-references">
            {references.map((reference) => (
              <li>
                <Work {...reference} unlinked={to.unlinked} />
              </li>
            ))}
          </ol>
        </section>
      )}
      {appendices.map(chapter)}
    </article>
  );
}

function entry({ number, title }: Chapter): Child {
  return (
    <a href={`#section-${number}`}>
      <span>{number}</span> {title}
    </a>
  );
}

function Authorship() {
  return (
    <details class="paper-authors">
      <summary>Who wrote what</summary>
      <p>
        <span class="paper-by-harness">The harness</span> composes from the ledger.{" "}
        <span class="paper-by-model">The model</span> and <span class="paper-by-person">people</span> write prose.
      </p>
    </details>
  );
}

export function Work({ doi, url, unlinked, ...reference }: Reference & { unlinked?: boolean }) {
  const address = doi ? `https://doi.org/${doi}` : url;
  return (
    <>
      {referenceEntry(reference).map(styled)}{" "}
      {address && <OutsideLink url={unlinked ? undefined : address}>{doi ? `doi:${doi}` : url}</OutsideLink>}
    </>
  );
}
