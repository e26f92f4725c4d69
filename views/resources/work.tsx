import type { WorkView } from "../../src/web/resources/library.tsx";
import { Page } from "../layout.tsx";
import { Heading, OutsideLink, Pager } from "../parts.tsx";
import { Pairs, Section } from "./frame.tsx";

const KINDS = {
  article: "Article",
  inproceedings: "Conference paper",
  book: "Book",
  misc: "",
  note: "The lab's note, which informs studies and is not cited",
  code: "The lab's code, which informs studies and is not cited",
};

export function WorkPage({ work, aliases, bibtex, passages, paging }: WorkView) {
  const { key, type, title, authors, year, venue, volume, pages, doi, arxiv, url, abstract, summary } = work;
  const under = (site: string, id: string | undefined) =>
    id && <OutsideLink url={site + id.split("/").map(encodeURIComponent).join("/")}>{id}</OutsideLink>;
  const pairs = {
    Key: <code>{key}</code>,
    Aliases: aliases.length > 0 && <code>{aliases.join(", ")}</code>,
    Kind: KINDS[type],
    Published: [venue, volume && `volume ${volume}`, pages && `pages ${pages}`, year].filter(Boolean).join(", "),
    DOI: under("https://doi.org/", doi),
    arXiv: under("https://arxiv.org/abs/", arxiv),
    Address: url && <OutsideLink url={url}>{url}</OutsideLink>,
  };
  return (
    <Page title={title}>
      <article class="stack res-reading">
        <Heading title={title} note={authors.join("; ")} />
        <div class="card">
          <Pairs pairs={pairs} />
        </div>
        {abstract && (
          <Section title="Abstract">
            <p class="serif">{abstract}</p>
          </Section>
        )}
        {summary && (
          <Section title="Summary, written by a model" note="These are not the authors' words.">
            <p class="serif">{summary}</p>
          </Section>
        )}
        {!abstract && !summary && paging.total === 0 && (
          <p class="muted">
            The library has only its reference. <a href="/library/upload">Add its PDF</a>, and studies can read it.
          </p>
        )}
        {bibtex && (
          <Section title="BibTeX">
            <pre class="res-whole">{bibtex}</pre>
          </Section>
        )}
        {paging.total > 0 && (
          <Section title="Passages" note="Its full text, as studies read it.">
            <div class="serif res-prose">
              {passages.map(({ heading, text }, index) => (
                <>
                  {heading && heading !== passages[index - 1]?.heading && <h3>{heading}</h3>}
                  <p>{text}</p>
                </>
              ))}
            </div>
            <Pager {...paging} />
          </Section>
        )}
      </article>
    </Page>
  );
}
