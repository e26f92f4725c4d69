import { fromText } from "../../src/stages/markdown.ts";
import type { Overview } from "../../src/web/overview/overview.ts";
import { Action, Notice } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";
import { Plan } from "./plan.tsx";

/** `cause` has any answers to a comment and the open findings, and then says that it waits. */
export function GatePanel({ id, gate, cause }: { id: string; gate: NonNullable<Overview["gate"]>; cause: string }) {
  const notes = cause.split("\n").slice(0, -1).join("\n");
  return (
    <section class="card ov-section ov-gate" id="ov-gate" aria-label="Gate">
      <header>
        <h2>The {gate.name} waits for your approval</h2>
        <div class="row">
          <Action to={studyUrl(id, "approve")} kind="primary" fields={{ seen: gate.seen }}>
            Approve
          </Action>
          <form method="get" action={studyUrl(id, "edit")}>
            <button type="submit">Edit</button>
          </form>
          <form method="get" action={studyUrl(id, "send-back")}>
            <button type="submit">Send back</button>
          </form>
        </div>
      </header>
      {notes && <Notice tone="warn">{notes}</Notice>}
      {gate.name === "proposal" && <Proposal text={gate.text} />}
      {gate.contract && <Plan {...gate.contract} />}
      {gate.name === "paper" && (
        <p>
          <a href={studyUrl(id, "paper")}>Open the paper</a> before you decide. You can edit its discussion, which holds
          no results.
        </p>
      )}
    </section>
  );
}

/** The little Markdown that a proposal is written in. Any other stays text. */
function Proposal({ text }: { text: string }) {
  const pieces = text.replaceAll("\r\n", "\n").split(/^```\w*\n([\s\S]*?)^```$/m);
  return (
    <div class="ov-proposal">
      {pieces.map((piece, index) =>
        index % 2 ? (
          <details id={`ov-block-${index}`}>
            <summary>The design, as the study reads it</summary>
            <pre>{piece}</pre>
          </details>
        ) : (
          piece.split(/\n\s*\n|\n(?=#+ )|(?<=^#+ .*)\n/m).map((block) => <Block text={block.trim()} />)
        ),
      )}
    </div>
  );
}

function Block({ text }: { text: string }) {
  if (text === "" || text === "# Proposal") return null;
  if (/^#+ /.test(text)) return <h3>{fromText(text.replace(/^#+ /, ""))}</h3>;
  if (!text.startsWith("- ")) return <p>{fromText(text)}</p>;
  return (
    <ul>
      {text
        .slice(2)
        .split(/\n(?= *- )/)
        .map((line) => (
          <li class={line.startsWith(" ") ? "ov-under" : undefined}>{fromText(line.replace(/^ *- /, ""))}</li>
        ))}
    </ul>
  );
}
