import type { LibraryList, Listed } from "../../src/web/resources/library.tsx";
import type { UploadLimits } from "../../src/web/resources/uploads.ts";
import { Page } from "../layout.tsx";
import { Action, Advice, Badge, Empty, grouped, Heading, Notice, Pager } from "../parts.tsx";
import { FileField, SearchBox } from "./frame.tsx";

/** A key may hold slashes and dots, so it is not part of the path. */
export function workUrl(key: string): string {
  return `/library/work?${new URLSearchParams({ key })}`;
}

export function LibraryPage({ query, counts, works, notice, embedding, paging }: LibraryList) {
  const note = `What studies read, and all that papers may cite: ${grouped(counts.works)} works, ${grouped(counts.fullText)} with full text.`;
  return (
    <Page title="Library">
      <div class="stack res-reading">
        <Heading title="Library" note={note}>
          <a class="button primary" href="/library/upload">
            Add works
          </a>
        </Heading>
        <SearchBox query={query} label="Search the library" hint="Search by subject, title, author, key or DOI" />
        <div id="results" class="stack">
          {notice && (
            <Notice tone="warn">
              <div class="row res-spread">
                <p>
                  <Advice text={notice} />
                </p>
                {!embedding && (
                  <Action to="/library/embed" fields={{ q: query }}>
                    Embed the library
                  </Action>
                )}
              </div>
            </Notice>
          )}
          {works.length === 0 ? (
            <Empty title="Nothing in the library matches">
              <p>
                Try other words, or <a href="/library/upload">add the works</a> that you have on it.
              </p>
            </Empty>
          ) : (
            <ol class="res-entries" aria-label={query ? "The best matches" : "Works, the latest additions first"}>
              {works.map((work) => (
                <Entry work={work} />
              ))}
            </ol>
          )}
          <Pager {...paging} />
        </div>
      </div>
    </Page>
  );
}

function Entry({ work }: { work: Listed }) {
  const { key, type, title, authors, moreAuthors, year, venue, excerpt } = work;
  const people = authors.join(authors.some((name) => name.includes(",")) ? "; " : ", ");
  const byline = [moreAuthors > 0 ? `${people} and ${moreAuthors} more` : people, venue, year];
  return (
    <li>
      <a class="res-title" href={workUrl(key)}>
        {title}
      </a>
      <small>
        {(type === "note" || type === "code") && <Badge word={type} />} {byline.filter(Boolean).join(" · ")}
      </small>
      {excerpt && (
        <p>
          {excerpt.text} {excerpt.kind === "model-summary" && <Badge word="written by a model" />}
        </p>
      )}
    </li>
  );
}

export function LibraryUploadPage(limits: UploadLimits) {
  return (
    <Page title="Add works">
      <form class="stack narrow" method="post" action="/library/upload" enctype="multipart/form-data">
        <Heading
          title="Add works"
          note="A work that is there already is filled in, not added twice. A broken entry is reported, and the rest are added."
        />
        <FileField
          label="Files"
          name="files"
          hint="BibTeX, RIS, CSL-JSON, Zotero CSV, ACL Anthology XML or JSONL records, gzipped or not; PDFs; Markdown notes."
          {...limits}
        />
        <p class="row">
          <button type="submit" class="primary">
            Upload
          </button>
          <a href="/library">Back to the library</a>
        </p>
      </form>
    </Page>
  );
}
