import type { Child } from "hono/jsx";
import { formatDuration } from "../../src/platform/units.ts";
import type { Published } from "../../src/web/site/published.ts";
import { Badge, grouped, Notice, Tabs } from "../parts.tsx";

/** An export has no script at all. */
const POLICY =
  "default-src 'none'; style-src 'self'; font-src 'self'; img-src 'self' data:; form-action 'none'; base-uri 'none'";

/** `root` leads from the page to the top of the export. */
export function SitePage({ title, root, children }: { title: string; root: string; children: Child }) {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href={`${root}assets/icon.svg`} />
        <link rel="stylesheet" href={`${root}assets/app.css`} />
      </head>
      <body>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        <header class="bar">
          <a class="mark" href={`${root}index.html`}>
            All studies
          </a>
        </header>
        <main id="main">{children}</main>
      </body>
    </html>
  );
}

/** Every page of a study that is withheld, retracted or failed says so first. */
export function StudyFrame({ of, file, children }: { of: Published; file: string; children: Child }) {
  const { study, paper, evidence, methods, problems } = of;
  const { id, topic, created, state, verdict, standing, model, seconds, tokens, why } = study;
  const tabs = [
    { label: paper ? "Paper" : "Study", href: "index.html" },
    ...(evidence
      ? [
          { label: "Facts", href: "facts.html" },
          { label: "Trials", href: "trials-1.html" },
        ]
      : []),
    ...(methods.length > 0 ? [{ label: "Code", href: "methods.html" }] : []),
    ...(paper?.citations.length ? [{ label: "Passages", href: "passages.html" }] : []),
    { label: "Findings and reviews", href: "record.html" },
  ];
  const fallen = standing === "withheld" || standing === "retracted";
  return (
    <SitePage title={fallen ? `${standing.toUpperCase()}: ${topic}` : topic} root="../../">
      <div class="stack">
        <div class="heading">
          <div>
            <h1>{topic}</h1>
            <p class="row muted">
              <Badge word={state} />
              <Badge word={verdict} />
              <Badge word={standing} />
              <code>{id}</code>
              <time>{created.slice(0, 10)}</time>
              {model && <span>{model}</span>}
              <span>
                {formatDuration(seconds)}
                {model && `, ${grouped(tokens)} tokens`}
              </span>
            </p>
          </div>
        </div>
        {(why || fallen) && (
          <Notice
            tone="bad"
            title={fallen ? `This paper is ${standing}. Do not rely on it.` : "This study gave no paper."}
          >
            <p>{why}</p>
          </Notice>
        )}
        {problems.length > 0 && <Notice tone="warn">{problems.join("\n")}</Notice>}
        <Tabs label="This study" tabs={tabs.map((tab) => ({ ...tab, current: tab.href === file }))} />
        {children}
      </div>
    </SitePage>
  );
}
