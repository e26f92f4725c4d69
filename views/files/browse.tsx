import { formatBytes } from "../../src/platform/units.ts";
import type { FileView, FolderView } from "../../src/web/files/browse.ts";
import type { Excerpt } from "../../src/web/files/excerpt.ts";
import type { OfStudy } from "../../src/web/files/study-page.ts";
import { useSurroundings } from "../layout.tsx";
import { Badge, Empty, grouped, Pager, Table, Time } from "../parts.tsx";
import { StudyPage } from "../study-frame.tsx";
import { fileUrl, Source, Trail } from "./source.tsx";

const UNSERVED = { link: "a link, not followed", other: "not a plain file" };

export function FilesPage(found: OfStudy<FolderView | FileView>) {
  const { study, path } = found;
  return (
    <StudyPage study={study} tab="files" title={path || undefined} live={found.kind === "folder"}>
      {found.kind === "folder" ? <Folder {...found} /> : <File {...found} />}
    </StudyPage>
  );
}

function PathTrail({ id, path }: { id: string; path: string }) {
  const parts = path ? path.split("/") : [];
  const steps = ["Files", ...parts].map((label, depth) => ({
    label,
    href: fileUrl(id, parts.slice(0, depth).join("/")),
  }));
  return <Trail steps={steps.slice(0, -1)} here={parts.at(-1) ?? "Files"} />;
}

function Folder({ study, path, items, paging }: OfStudy<FolderView>) {
  return (
    <div class="stack">
      <PathTrail id={study.id} path={path} />
      {items.length === 0 ? (
        <Empty title="This folder is empty" />
      ) : (
        <Table label="Files">
          <thead>
            <tr>
              <th>Name</th>
              <th class="number">Size</th>
              <th class="number optional">Changed</th>
            </tr>
          </thead>
          <tbody>
            {items.map(({ name, kind, bytes, modified }) => (
              <tr>
                <td class="file-name">
                  {kind === "link" || kind === "other" ? (
                    <>
                      {name} <Badge word={UNSERVED[kind]} tone="warn" />
                    </>
                  ) : (
                    <a class={`file-${kind}`} href={fileUrl(study.id, `${path}/${name}`)}>
                      {kind === "folder" ? `${name}/` : name}
                    </a>
                  )}
                </td>
                <td class="number muted">{bytes !== null && formatBytes(bytes)}</td>
                <td class="number muted optional">{modified && <Time at={modified} />}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      <Pager {...paging} />
    </div>
  );
}

function File({ study, path, bytes, modified, text, grows, following, picture }: OfStudy<FileView>) {
  const [here, raw] = [fileUrl(study.id, path), fileUrl(study.id, path, "raw")];
  const polling = following && {
    "hx-get": useSurroundings().url,
    "hx-trigger": "every 1s",
    "hx-select": "#file",
    "hx-swap": "outerMorph",
  };
  const atEnd = grows && text?.end === bytes && (following || text.start > 0);
  return (
    <div id="file" class="stack" {...polling}>
      <div class="file-head">
        <PathTrail id={study.id} path={path} />
        <div class="row">
          <span class="muted">
            {formatBytes(bytes)}, changed <Time at={modified} />
          </span>
          {following && <Badge word="following" tone="busy" />}
          {text && (grows || following) && (
            <a class="button" href={following ? here : `${here}?follow=1`}>
              {following ? "Stop following" : "Follow"}
            </a>
          )}
          {text && (
            <a class="button" href={raw}>
              Plain text
            </a>
          )}
          <a class="button" href={raw} download="">
            Download
          </a>
        </div>
      </div>
      {picture && <img class="file-picture" src={picture} alt={`What ${path} draws`} />}
      {bytes === 0 && <Empty title="This file is empty" />}
      {!text && !picture && (
        <Empty title="This file is not text">
          <p>Download it, and open it with a program that knows its kind.</p>
        </Empty>
      )}
      {text && <Windows here={here} {...text} />}
      {text && bytes > 0 && <Source label={path} {...text} boxed={atEnd ? "end" : picture ? "start" : undefined} />}
      {text && !atEnd && <Windows here={here} {...text} />}
    </div>
  );
}

function Windows({ here, start, end, size }: Excerpt & { here: string }) {
  if (start === 0 && end === size) return null;
  return (
    <nav class="file-windows row" aria-label="Parts of this file">
      {start > 0 && <a href={`${here}?from=0`}>Start</a>}
      {start > 0 && <a href={`${here}?to=${start}`}>Earlier</a>}
      <span class="muted">
        Bytes {grouped(start)} to {grouped(end)} of {grouped(size)}
      </span>
      {end < size && <a href={`${here}?from=${end}`}>Later</a>}
      {end < size && <a href={`${here}?to=${size}`}>End</a>}
    </nav>
  );
}
