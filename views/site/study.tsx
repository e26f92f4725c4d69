import { factAnchor } from "../../src/web/site/evidence.ts";
import type { Published } from "../../src/web/site/published.ts";
import type { Addresses } from "../paper/addresses.ts";
import { Paper } from "../paper/paper.tsx";
import { Empty } from "../parts.tsx";
import { StudyFrame } from "./frame.tsx";

export function FrontPage(one: Published) {
  const { study, paper, evidence, pdf } = one;
  const ended = ["finished", "abandoned", "stopped"].includes(study.state);
  if (!paper) {
    return (
      <StudyFrame of={one} file="index.html">
        <Empty title={ended ? "There is no paper to show" : "This study was still under way"}>
          <p>It had reached the {study.stage} stage when these pages were made.</p>
        </Empty>
      </StudyFrame>
    );
  }
  const facts = new Set(evidence?.facts.map(({ anchor }) => anchor));
  const citations = new Set(paper.citations.map(({ id }) => id));
  const otherwise = evidence ? "facts.html" : "#main";
  const to: Addresses = {
    fact: (id) => (facts.has(factAnchor(id)) ? `facts.html#${factAnchor(id)}` : otherwise),
    citation: (id) => (citations.has(id) ? `passages.html#c${id}` : "#references"),
    image: (anchor) => paper.figures[anchor] ?? "",
    unlinked: true,
    figure: (anchor) => (evidence ? `facts.html#${anchor}` : otherwise),
  };
  return (
    <StudyFrame of={one} file="index.html">
      <Paper id={study.id} document={paper.document} to={to}>
        <div class="paper-tools">
          {evidence && <p class="muted">Click any number to see the trials behind it.</p>}
          {pdf && <a href="paper.pdf">PDF</a>}
        </div>
      </Paper>
    </StudyFrame>
  );
}
