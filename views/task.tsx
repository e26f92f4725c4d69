import type { Task } from "../src/web/tasks.ts";
import { Live, Page } from "./layout.tsx";
import { Action, Badge, Heading, Problem } from "./parts.tsx";

export function TaskPage({ task: { id, title, state, lines, back, outcome, failure } }: { task: Task }) {
  // A failure's own lines end the output, and are shown above it.
  const told = failure ? `error: ${failure.error}\n${failure.remedy}` : undefined;
  const output = (told ? lines.join("\n").replace(told, "") : lines.join("\n")).trim();
  return (
    <Page title={title}>
      <Live>
        <div class="stack narrow">
          <Heading title={title} note={<Badge word={state} />}>
            {state === "running" && <Action to={`/tasks/${id}/cancel`}>Cancel</Action>}
          </Heading>
          {failure && <Problem {...failure} />}
          {outcome?.summary && (
            <div class="card stack">
              {outcome.summary.map((line) => (
                <p>{line}</p>
              ))}
            </div>
          )}
          {state === "running" && <p class="muted">This goes on if you leave the page.</p>}
          {output && <pre role="log">{output}</pre>}
          {state !== "running" && (
            <p>
              <a class="button primary" href={outcome?.url ?? back}>
                {outcome && outcome.url !== back ? "Continue" : "Back"}
              </a>
            </p>
          )}
        </div>
      </Live>
    </Page>
  );
}
