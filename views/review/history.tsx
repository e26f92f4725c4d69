import type { Child } from "hono/jsx";
import type { Standing } from "../../src/evidence/finding.ts";
import type { History } from "../../src/web/routes/history.tsx";
import { useSurroundings } from "../layout.tsx";
import { Advice, Badge, Empty, Notice } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { EntryItem } from "./entries.tsx";
import { rawUrl } from "./findings.tsx";
import { useDraftKey } from "./form.tsx";

const REPLICATE =
  "Another machine can raise it to replicated: give it `research export`'s file, import the attestation that `research reproduce` writes there, and trust its key.";

const STANDINGS: Record<Standing, { means: string; next: string }> = {
  withheld: {
    means: "A serious finding is open, so the paper must not be relied on.",
    next: "It stays so until each is fixed in a new version, or dismissed.",
  },
  draft: {
    means: "No finding withholds it, and no person here has reviewed this version.",
    next: "A person's review raises it to reviewed.",
  },
  reviewed: { means: "A person has reviewed this version, and no serious finding is open.", next: REPLICATE },
  replicated: { means: "A trusted machine ran its trials again, and agreed.", next: "No standing is higher." },
  contested: {
    means: "Its trials did not reproduce on a trusted machine.",
    next: "It stays so until the trials change, or `research keys untrust` withdraws the trust in that machine.",
  },
  retracted: { means: "A person has retracted it.", next: "That is final." },
};

const RELEASES: Record<History["release"], string> = {
  unreleased: "Nobody has signed it off.",
  released: "It is signed off as it stands.",
  outdated: "The paper has changed since it was signed off.",
  retracted: "It had been released: withdraw it wherever it was submitted.",
};

export function HistoryPage(history: History) {
  const { study, entries, unfinished } = history;
  return (
    <StudyPage study={study} tab="history" live>
      {entries.length === 0 ? (
        <Empty title={unfinished ?? "Nothing has happened to this paper yet"}>
          <p>Versions of its paper, reviews, replications and releases are listed here.</p>
        </Empty>
      ) : (
        <div class="stack">
          <Receipt {...history} />
          <div class="rv-history">
            <StandingCard {...history} />
            <ol class="rv-timeline" aria-label="History, oldest first">
              {entries.map((entry) => (
                <EntryItem id={study.id} entry={entry} />
              ))}
            </ol>
          </div>
        </div>
      )}
    </StudyPage>
  );
}

/** Of the form that led here. */
function Receipt({ study, entries }: History) {
  const { path, url } = useSurroundings();
  const query = new URLSearchParams(url.slice(path.length));
  const draft = useDraftKey(study.id);
  const missing = [...(query.get("missing") ?? "").replace(/\p{ASCII}/gu, "")].join(" ");
  for (const entry of entries) {
    if (entry.kind === "review" && entry.id === query.get("recorded"))
      return (
        <div data-recorded={draft} role="status">
          <Notice tone="good" title={`${entry.by.name}'s review is recorded.`} />
        </div>
      );
    if (entry.kind === "release" && String(entry.number) === query.get("released"))
      return (
        <Notice tone="good" title={`Release ${entry.number} is signed off.`}>
          <p>
            <a href={rawUrl(study.id, entry.source.file)}>Download the source for arXiv</a>. Nothing was uploaded. When
            you submit it, choose pdflatex, and name people as its authors.
          </p>
          {missing && <p>pdflatex prints these as code points: {missing}</p>}
        </Notice>
      );
  }
  return null;
}

function StandingCard({ study: { id, standing }, unfinished, imported, openFindings, release }: History) {
  const link = (label: Child, parts: string[], kind = "") => (
    <a class={`button ${kind}`} href={studyUrl(id, ...parts)}>
      {label}
    </a>
  );
  const open = !unfinished && standing !== "retracted";
  return (
    <aside class="card stack" aria-label="Standing">
      <div class="stack tight">
        <h2 class="row">
          Standing <Badge word={standing} />
        </h2>
        {unfinished && <p>{unfinished}</p>}
        {standing && <p>{STANDINGS[standing].means}</p>}
        {standing && !unfinished && (
          <p class="muted">
            <Advice text={STANDINGS[standing].next} />
          </p>
        )}
        {imported && <p class="muted">It was made in another home, and only that can revise it.</p>}
        {(open || release !== "unreleased") && <p class="muted">{RELEASES[release]}</p>}
      </div>
      {open && (
        <div class="rv-actions">
          {openFindings > 0 && link(`Open findings (${openFindings})`, ["findings"], "primary")}
          {link("Write a review", ["review"], standing === "draft" ? "primary" : "")}
          {!imported && link("Revise", ["history", "revise"])}
          {link("Sign off", ["history", "release"])}
          {link("Retract", ["history", "retract"], "danger")}
        </div>
      )}
      {standing === "retracted" && (
        <a class="button" href={`/start?${new URLSearchParams({ "follow-up": id })}`}>
          Take the question up again
        </a>
      )}
      <a href="/reviews">The lab's reviews</a>
    </aside>
  );
}
