import type { Child } from "hono/jsx";
import { formatDuration } from "../src/platform/units.ts";
import type { Summary } from "../src/web/summaries.ts";
import { Live, Page } from "./layout.tsx";
import { Action, Badge, grouped, Tabs, Time } from "./parts.tsx";

const TABS = {
  "": "Overview",
  trials: "Trials",
  paper: "Paper",
  review: "Review",
  findings: "Findings",
  history: "History",
  transcript: "Transcript",
  files: "Files",
  commits: "Commits",
};

/** Each part is escaped for an address, so a file's path is given as its folders and its name. */
export function studyUrl(id: string, ...parts: string[]): string {
  return `/studies/${[id, ...parts.filter(Boolean)].map(encodeURIComponent).join("/")}`;
}

interface Props {
  study: Summary;
  tab: keyof typeof TABS;
  title?: string;
  /** Whether the children follow the study too. The heading always does. */
  live?: boolean;
  children: Child;
  /** Below the children, and never drawn again: for what a visitor types. */
  still?: Child;
}

export function StudyPage({ study, tab, title, live, children, still }: Props) {
  const tabs = Object.entries(TABS).map(([path, label]) => ({
    label,
    href: studyUrl(study.id, path),
    current: path === tab,
  }));
  return (
    <Page title={`${title ?? TABS[tab]} · ${study.topic}`}>
      <Live study={study.id}>
        <StudyHeading {...study} />
        <Tabs label="This study" tabs={tabs} />
        {live && children}
      </Live>
      {!live && children}
      {still}
    </Page>
  );
}

function StudyHeading({ id, topic, created, state, verdict, standing, model, seconds, tokens }: Summary) {
  return (
    <div class="heading">
      <div>
        <h1>{topic}</h1>
        <p class="row muted">
          <Badge word={state} />
          <Badge word={verdict} />
          <Badge word={standing} />
          <code>{id}</code>
          <Time at={created} />
          {model && <span>{model}</span>}
          <span>
            {formatDuration(seconds)}
            {model && `, ${grouped(tokens)} tokens`}
          </span>
        </p>
      </div>
      {(state === "running" || state === "queued") && <Action to={studyUrl(id, "stop")}>Stop</Action>}
      {state === "stopped" && (
        <Action to={studyUrl(id, "resume")} kind="primary">
          Resume
        </Action>
      )}
    </div>
  );
}
