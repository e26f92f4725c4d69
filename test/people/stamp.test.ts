import { expect, test } from "bun:test";
import * as fc from "fast-check";
import type { Document } from "../../src/paper/document.ts";
import { stamp } from "../../src/stages/people/stamp.ts";
import { factsIn, sentencesIn } from "../../src/stages/review/mentions.ts";
import { plainText, say } from "../../src/stages/writing/sentence.ts";
import { seeded } from "../support/seeded.ts";
import { AT, aFinding, aReview, judged } from "./said.ts";

const SAME = say`The arms agreed on ${{ kind: "fact", fact: "results.same", value: 1, format: "count", text: "1" }} set.`;
const OBJECTION = say`The model reviewer raised a serious objection that is still open; see the findings.`;
const identical = aFinding("identical-arms", { raisedBy: "check", message: plainText([SAME]) });
const dismissal = { by: "Reviewer 2", reason: "They are meant to agree", at: AT };

function paper(withheld = false, readers = "No model and no person reviewed the paper.", limit = SAME): Document {
  const who = [say`The harness composed every sentence that holds a comparison.`, say`${readers}`];
  return {
    version: 1,
    title: say`A title`.inlines,
    byline: [
      "Written by a machine",
      `Study draft-ab12 · 2031-03-03 · ${withheld ? "withheld" : "draft"}, not reviewed by a person`,
    ],
    notice: withheld ? [say`This paper is withheld, and must not be relied on.`, limit] : [],
    abstract: [],
    glance: [],
    opening: [],
    sections: [
      {
        title: "Limitations",
        blocks: [{ kind: "list", items: [...(withheld ? [[limit]] : []), [say`It is small.`]] }],
      },
      { title: "Who wrote this paper", blocks: [{ kind: "paragraph", sentences: who }] },
    ],
    references: [],
    appendices: [],
  };
}

const textOf = (content: unknown): string => plainText(sentencesIn(content));
const section = ({ sections }: Document, title: string): string => textOf(sections.find((one) => one.title === title));
const standing = ({ byline }: Document): string | undefined => byline[1]?.split(" · ")[2];

test("a paper of which nothing new was said comes back as it was", () => {
  expect(stamp(paper(), judged())).toEqual(paper());
  expect(stamp(paper(true), judged({ findings: [identical] }))).toEqual(paper(true));
  const byModel = aReview("fake", { by: { kind: "model", name: "fake" } });
  expect(stamp(paper(), judged({ reviews: [byModel] }))).toEqual(paper());
});

test.each([
  ["No model and no person reviewed the paper.", "No model reviewed the paper."],
  ["The same model reviewed the paper; no person has.", "The same model reviewed the paper."],
  ["No person has reviewed it.", "quoted in italics."],
])("after a review, the paper no longer says: %s", (before, after) => {
  const stamped = stamp(paper(false, before), judged({ reviews: [aReview("A"), aReview("B"), aReview(" a ")] }));
  expect(standing(stamped)).toBe("reviewed by two people");
  expect(section(stamped, "Who wrote this paper")).toEndWith(after);
  expect(JSON.stringify(stamped)).not.toMatch(/no person|not reviewed/i);
});

test("a review of an earlier version is listed as one, and does not count for this", () => {
  const stamped = stamp(paper(), judged({ paperVersion: 2, reviews: [aReview("A")] }));
  expect(standing(stamped)).toBe("draft, this version not reviewed by a person");
  expect(JSON.stringify(stamped)).toContain("Review by A, 2031-03-03, of version 1");
});

test("people's findings are quoted as theirs: serious ones on page one, minor ones under the limitations", () => {
  const findings = [
    aFinding("grave", { review: "review-A", mode: "biased-design" }),
    aFinding("slight", { serious: false, state: "disclosed" }),
  ];
  const stamped = stamp(paper(), judged({ reviews: [aReview("A")], findings }));
  expect(standing(stamped)).toBe("withheld, reviewed by one person");
  expect(textOf(stamped.notice)).toEndWith("A, in a review, found a fault (biased design): “The problem grave.”");
  expect(section(stamped, "Limitations")).toBe("It is small. A person noted a weakness: “The problem slight.”");
  const mentions = sentencesIn(stamped).filter((one) => plainText([one]).includes("The problem"));
  expect(mentions.map(({ author }) => author)).toEqual(Array(4).fill("person"));
});

test("the notice stays short, and the section holds every finding whole", () => {
  const findings = [..."abcde"].map((id) => aFinding(id, { message: `${id} `.repeat(1000).trim() }));
  const stamped = stamp(paper(), judged({ findings }));
  expect(textOf(stamped.notice).length).toBeLessThan(1000);
  expect(textOf(stamped.notice)).toEndWith("Later sections give two more.");
  for (const { message } of findings) expect(section(stamped, "Reviews and replications")).toContain(message);
});

test("a composed notice goes when its finding is dismissed or fixed, and a dismissal gives its reason", () => {
  const stamped = stamp(paper(true), judged({ findings: [{ ...identical, state: "dismissed", dismissal }] }));
  expect(stamped.notice).toEqual([]);
  expect(standing(stamped)).toBe("draft, not reviewed by a person");
  expect(section(stamped, "Reviews and replications")).toEndWith(
    "The arms agreed on 1 set. Dismissed by Reviewer 2 on 2031-03-03: “They are meant to agree”.",
  );
  expect(factsIn(stamped.sections.at(-1))).toHaveLength(1);
  expect(stamp(paper(true), judged({ findings: [{ ...identical, state: "fixed" }] })).notice).toEqual([]);
});

test("a model's objection is never quoted, and is not called open once dismissed", () => {
  const finding = aFinding("objection", { raisedBy: "model" });
  const composed = paper(true, undefined, OBJECTION);
  expect(textOf(stamp(composed, judged({ findings: [finding] })).notice)).toContain("still open");
  const text = textOf(stamp(composed, judged({ findings: [{ ...finding, state: "dismissed", dismissal }] })));
  expect(text).toContain("a serious objection that a person dismissed");
  expect(text).not.toMatch(/still open|The problem/);
});

test("a validator's finding that came after the paper is printed", () => {
  const failed = aFinding("validator:fresh", { raisedBy: "check" });
  const idle = aFinding("validator-not-run:old", { raisedBy: "check", serious: false, state: "disclosed" });
  const stamped = stamp(paper(), judged({ findings: [failed, idle] }));
  expect(textOf(stamped.notice)).toContain(failed.message);
  expect(section(stamped, "Limitations")).toContain(idle.message);
  expect(section(stamped, "Reviews and replications")).toBe(`${failed.message} ${idle.message}`);
});

const replication = (ok: boolean, trustedAs: string | null, subject = "trials") =>
  ({ version: 1, subject, ok, trustedAs }) as const;

test("only trusted replications of these trials are printed, and a failed one contests the paper", () => {
  const ignored = [replication(false, null), replication(false, "Lab 3", "other trials")];
  expect(stamp(paper(), judged({ replications: ignored }))).toEqual(paper());
  const stamped = stamp(paper(), judged({ replications: [replication(true, "Lab 1"), replication(false, "Lab 2")] }));
  expect(standing(stamped)).toStartWith("contested");
  expect(textOf(stamped.notice)).toEndWith("did not reproduce on a machine trusted as Lab 2.");
  expect(section(stamped, "Reviews and replications")).toMatch(/Lab 1 .* agreed .* Lab 2 .* did not agree/);
});

test("whatever was stamped before, stamping gives what it gives on the composed paper", async () => {
  const state = fc.constantFrom("open", "disclosed", "dismissed", "fixed");
  const said = fc.record({
    findings: fc
      .tuple(state, state, state)
      .map(([a, b, c]) => [
        { ...identical, state: a, dismissal },
        aFinding("theirs", { state: b, dismissal }),
        aFinding("validator:fresh", { raisedBy: "check", state: c, dismissal }),
      ]),
    replications: fc.subarray([replication(true, "Lab 1"), replication(false, "Lab 2")]),
    retraction: fc.constantFrom(undefined, { version: 1 as const, ...dismissal }),
  });
  await fc.assert(
    fc.property(said, said, fc.boolean(), (first, second, reviewed) => {
      const now = judged({ ...second, reviews: reviewed ? [aReview("A")] : [] });
      const once = stamp(paper(true), now);
      expect(stamp(once, now)).toEqual(once);
      expect(stamp(stamp(paper(true), judged(first)), now)).toEqual(once);
    }),
    seeded(),
  );
});
