import type { Inline } from "../../src/paper/document.ts";
import type { Overview } from "../../src/web/overview/overview.ts";
import { Notice } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";
import { Section } from "./section.tsx";

const CAUTIONS: Record<string, string> = {
  withheld: "This paper is withheld, so do not rely on its answer.",
  retracted: "This paper has been retracted.",
  contested: "This paper is contested.",
};

export function Answer({
  study: { id, state, standing },
  paper,
}: Overview & { paper: NonNullable<Overview["paper"]> }) {
  const caution =
    CAUTIONS[standing ?? ""] ?? (state !== "finished" && "The study has not finished, so this may change.");
  const words = (inline: Inline) => {
    if (inline.kind !== "fact") return "text" in inline ? inline.text : "";
    return <a href={`${studyUrl(id, "facts")}?id=${encodeURIComponent(inline.fact)}`}>{inline.text}</a>;
  };
  return (
    <Section title="Answer" more={[studyUrl(id, "paper"), "Read the paper"]}>
      {caution && <Notice tone="warn">{caution}</Notice>}
      <h3 class="serif">{paper.title.map((inline) => ("text" in inline ? inline.text : ""))}</h3>
      {paper.answer.map(({ inlines }) => (
        <p class="serif">{inlines.map(words)}</p>
      ))}
    </Section>
  );
}

const QUESTIONS_SHOWN = 3;

export function OpenQuestions({ study: { id }, openQuestions: open }: Overview) {
  const address = studyUrl(id, "open-questions");
  const start = `/start?follow-up=${encodeURIComponent(id)}`;
  return (
    <Section title="Open questions" more={open?.length ? [start, "Follow up"] : undefined}>
      {!open && (
        <form id="ov-ask" method="post" action={address} hx-morph-skip>
          <p id="ov-asking" class="muted ov-asking" hx-post={address} hx-trigger="load" hx-swap="none">
            Working them out…
          </p>
          <button type="submit">Work them out</button>
        </form>
      )}
      {open?.length === 0 && <p class="muted">It leaves none that a follow-up could take.</p>}
      {open && open.length > 0 && (
        <>
          <ol class="ov-questions">
            {open.slice(0, QUESTIONS_SHOWN).map(({ question, why }) => (
              <li>
                {question}
                <small>{why}</small>
              </li>
            ))}
          </ol>
          <small>
            A follow-up takes the first
            {open.length > 1 && (
              <>
                , or <a href={`${start}&count=${open.length}`}>start all {open.length}</a>
              </>
            )}
            .
          </small>
        </>
      )}
    </Section>
  );
}
