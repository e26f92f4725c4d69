import type { CommitList, CommitView, FileChange } from "../../src/web/files/commits.ts";
import type { DiffLine } from "../../src/web/files/diff.ts";
import type { OfStudy } from "../../src/web/files/study-page.ts";
import { Badge, Empty, grouped, Pager, Table, Time, useLink } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { fileUrl, Trail } from "./source.tsx";

const short = (id: string): string => id.slice(0, 7);
const subjectOf = (message: string): string => message.split("\n", 1)[0] || "No message";

export function CommitsPage({ study, commits, paging }: OfStudy<CommitList>) {
  return (
    <StudyPage study={study} tab="commits" live>
      {commits.length === 0 ? (
        <Empty title="No commits">
          <p>Each step is committed as it ends. A copy of a study that came without its repository has no history.</p>
        </Empty>
      ) : (
        <div class="stack">
          <Table label="Commits">
            <thead>
              <tr>
                <th>Change</th>
                <th>Commit</th>
                <th class="optional">Author</th>
                <th class="number optional">When</th>
              </tr>
            </thead>
            <tbody>
              {commits.map(({ id, message, author, at }) => (
                <tr>
                  <td class="lead">
                    <a href={studyUrl(study.id, "commits", id)}>{subjectOf(message)}</a>
                  </td>
                  <td class="file-id">{short(id)}</td>
                  <td class="optional muted">{author}</td>
                  <td class="number optional muted">
                    <Time at={at} />
                  </td>
                </tr>
              ))}
            </tbody>
          </Table>
          <Pager {...paging} />
        </div>
      )}
    </StudyPage>
  );
}

export function CommitPage({ study, commit, child, only, files, paging }: OfStudy<CommitView>) {
  const url = (id: string) => studyUrl(study.id, "commits", id);
  const body = commit.message.split("\n").slice(1).join("\n").trim();
  return (
    <StudyPage study={study} tab="commits" title={`Commit ${short(commit.id)}`}>
      <div class="stack">
        <div class="file-head">
          <Trail steps={[{ label: "Commits", href: url("") }]} here={subjectOf(commit.message)} />
          <div class="row">
            {commit.parent && <a href={url(commit.parent)}>Older</a>}
            {child && <a href={url(child)}>Newer</a>}
          </div>
        </div>
        <p class="row muted">
          <code>{commit.id}</code>
          <span>{commit.author}</span>
          <Time at={commit.at} />
          {only === null ? (
            <span>{paging.total === 1 ? "1 file" : `${grouped(paging.total)} files`}</span>
          ) : (
            <a href={url(commit.id)}>All its files</a>
          )}
        </p>
        {body && <pre>{body}</pre>}
        {files.map((file) => (
          <Change id={study.id} alone={only !== null} {...file} />
        ))}
        <Pager {...paging} />
      </div>
    </StudyPage>
  );
}

function Change({ id, alone, path, change, diff }: FileChange & { id: string; alone: boolean }) {
  const whole = useLink()({ file: path, page: "" });
  const lines = typeof diff === "object" ? diff : undefined;
  return (
    <details class="diff" open={alone || (path !== "manifest.json" && !path.startsWith("journal/"))}>
      <summary>
        <code>{path}</code> {change !== "changed" && <Badge word={change} />}{" "}
        {lines && lines.added > 0 && <span class="diff-more">+{grouped(lines.added)} </span>}
        {lines && lines.removed > 0 && <span class="diff-less">−{grouped(lines.removed)}</span>}
      </summary>
      {lines?.hunks.map((hunk) => (
        <pre>{hunk.map(Line)}</pre>
      ))}
      <p class="row muted">
        {diff === "binary" && <span>It is not text.</span>}
        {diff === "large" && (
          <span>{alone ? "It is too large to compare here. Use git in the study's folder." : "It is large."}</span>
        )}
        {lines?.hunks.length === 0 && <span>It is empty, or only the ends of its lines changed.</span>}
        {lines && lines.more > 0 && <span>{grouped(lines.more)} more lines are not shown.</span>}
        {!alone && (diff === "large" || !!lines?.more) && <a href={whole}>{lines ? "Show more" : "Compare it"}</a>}
        {change !== "removed" && <a href={fileUrl(id, path)}>The file as it is now</a>}
      </p>
    </details>
  );
}

function Line({ before, after, text }: DiffLine) {
  const [Tag, sign] =
    before === null ? (["ins", "+"] as const) : after === null ? (["del", "−"] as const) : (["span", " "] as const);
  return (
    <Tag>
      <i>{`${String(before ?? "").padStart(5)}${String(after ?? "").padStart(6)} ${sign} `}</i>
      {`${text}\n`}
    </Tag>
  );
}
