import type { Child } from "hono/jsx";
import { capitalised } from "../../src/evidence/words.ts";
import { STATES } from "../../src/stages/people/findings.ts";
import { modeInWords } from "../../src/stages/people/said.ts";
import type { Dismissing, FindingList, ListedFinding } from "../../src/web/routes/findings.tsx";
import { isPlain } from "../../src/web/workspace.ts";
import { Badge, Empty, Figures, Notice, Pager, Time } from "../parts.tsx";
import { StudyPage, studyUrl } from "../study-frame.tsx";
import { Refusal, Signature, Words } from "./fields.tsx";

const MEANINGS = {
  open: "Not dealt with",
  disclosed: "Printed under Limitations",
  dismissed: "Set aside by a person",
  fixed: "Found no more",
};

const dismissUrl = (id: string, finding: string): string =>
  `${studyUrl(id, "findings", "dismiss")}?${new URLSearchParams({ finding })}`;

export const rawUrl = (id: string, file: string): string => studyUrl(id, "raw", ...file.split("/"));

export function FileLink({ id, file, children }: { id: string; file: string; children?: Child }) {
  if (!isPlain(file)) return <code>{file}</code>;
  return (
    <span>
      <a href={studyUrl(id, "files", ...file.split("/"))}>{children ?? <code>{file}</code>}</a>{" "}
      <small>
        (<a href={rawUrl(id, file)}>download</a>)
      </small>
    </span>
  );
}

export function FindingsPage({ study, counts, findings, paging }: FindingList) {
  const over = study.state === "finished" || study.state === "abandoned";
  return (
    <StudyPage study={study} tab="findings" live>
      {findings.length === 0 ? (
        <Empty title={over ? "No findings" : "No findings so far"}>
          <p>A finding is a problem that a check, a model reviewer or a person has raised with this study.</p>
        </Empty>
      ) : (
        <div class="stack">
          <Figures
            items={STATES.map((state) => ({ label: capitalised(state), value: counts[state], note: MEANINGS[state] }))}
          />
          {study.state === "finished" && study.standing === "withheld" && (
            <Notice tone="bad" title="The paper is withheld until each open finding is fixed or dismissed.">
              <p>
                <a href={studyUrl(study.id, "history", "revise")}>Answer them in a new version</a>, or dismiss one that
                is mistaken.
              </p>
            </Notice>
          )}
          {findings.map((finding) => (
            <FindingCard id={study.id} finding={finding}>
              {finding.dismissable && (
                <a class="button" href={dismissUrl(study.id, finding.id)}>
                  Dismiss
                </a>
              )}
            </FindingCard>
          ))}
          <Pager {...paging} />
        </div>
      )}
    </StudyPage>
  );
}

function FindingCard({ id, finding, children }: { id: string; finding: ListedFinding; children?: Child }) {
  const { state, serious, message, quote, raiser, stage, mode, arm, evidence, answer, dismissal } = finding;
  const more = evidence.trialCount - evidence.trials.length;
  const pair = (label: string, value: Child) =>
    value ? (
      <>
        <dt>{label}</dt>
        <dd>{value}</dd>
      </>
    ) : null;
  return (
    <article class="card rv-finding" id={`finding-${finding.id}`}>
      <div class="rv-statement">
        <p class="row">
          <Badge word={state} />
          {serious && <Badge word="serious" tone={state === "open" ? "bad" : "plain"} />}
          <code class="muted">{finding.id}</code>
        </p>
        <p class="serif">{message}</p>
        {quote && <blockquote class={evidence.file?.endsWith(".py") ? "rv-code" : undefined}>{quote}</blockquote>}
        <dl class="pairs">
          {pair("Raised by", `${raiser}, against the ${stage} stage`)}
          {pair("Fault", mode && modeInWords(mode))}
          {pair("Arm", arm && <a href={`${studyUrl(id, "trials")}?${new URLSearchParams({ arm })}`}>{arm}</a>)}
          {pair("File", evidence.file && <FileLink id={id} file={evidence.file} />)}
          {pair(
            "Trials",
            evidence.trialCount > 0 && (
              <span class="row">
                {evidence.trials.map((key) => (
                  <a href={studyUrl(id, "trials", key)}>
                    <code>{key.slice(0, 8)}</code>
                  </a>
                ))}
                {more > 0 && `and ${more} more`}
              </span>
            ),
          )}
          {pair("Answer", answer)}
          {pair(
            "Dismissed",
            dismissal && (
              <>
                by {dismissal.by} on <Time at={dismissal.at} show="day" />: “{dismissal.reason}”
              </>
            ),
          )}
        </dl>
      </div>
      {children}
    </article>
  );
}

export function DismissPage({ study, finding }: Dismissing) {
  const back = studyUrl(study.id, "findings");
  const settled = finding.state === "fixed" || finding.state === "dismissed";
  return (
    <StudyPage study={study} tab="findings" title="Dismiss a finding">
      <form class="stack narrow" method="post" action={dismissUrl(study.id, finding.id)}>
        <h2>Dismiss a finding</h2>
        <Refusal />
        <FindingCard id={study.id} finding={finding} />
        {!finding.dismissable && (
          <Notice tone="warn">
            {settled ? `It is ${finding.state} already.` : "It can be dismissed once the paper is written."}
          </Notice>
        )}
        <Words name="reason" label="Reason" hint="The paper prints it beside the finding. This cannot be undone." />
        <Signature />
        <p class="row">
          <button type="submit" class="primary" disabled={!finding.dismissable}>
            Dismiss the finding
          </button>
          <a href={back}>Cancel</a>
        </p>
      </form>
    </StudyPage>
  );
}
