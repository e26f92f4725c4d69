import { expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type FakeRequest, serveFakeApi } from "../support/fake-api.ts";
import { serveLiterature } from "../support/fake-literature.ts";
import { DATA, documentOf, openLab, readText, withLab } from "./lab.ts";
import { AGREEABLE, promptOf, scripted } from "./scripted.ts";

const TOPIC = "Does knn beat a decision tree?";
const FOUND = "The authors compared nearest neighbours with a decision tree on tables of seedlings.";
const WORKS = [
  {
    id: "my:key/1_%",
    title: "Nearest Neighbours or a Decision Tree for #seedlings & <b>Tables</b> at 5% Cost",
    authors: ["Ada Sample"],
    year: 2020,
    abstract:
      "We compare nearest neighbours with a decision tree on tables of seedlings. Naive Bayes classification was the baseline.",
  },
  {
    id: "unsigned",
    title: "Tabular Classification by Nearest Neighbours and Decision Trees",
    abstract: "We classify rows by k-nearest neighbours, a decision tree and naive Bayes.",
  },
  {
    id: "street",
    title: "Your Nearest Neighbours",
    abstract: "We ask how often people who share a stair borrow sugar.",
  },
];

function summarising(request: FakeRequest): string {
  const invents = `${FOUND} They found that trees outperformed Zorblax nets by 12%.`;
  return scripted(request, AGREEABLE) ?? (promptOf(request).includes("tables of seedlings") ? invents : "No.");
}

function openLibraryLab(env = {}) {
  const lab = openLab({ "works.jsonl": WORKS.map((work) => JSON.stringify(work)).join("\n") }, env);
  const api = serveFakeApi(summarising);
  const model = ["--api-url", api.url, "--api-model", "fake", "--abilities", "none", "--seeds", "2"];
  const start = async (...args: string[]) => (await lab.research("start", ...args, ...model)).json;
  return { ...lab, start, requests: api.requests, [Symbol.dispose]: api.stop };
}

const TABLE = DATA.slice(0, 4);
const surveyOf = (study: { path: string }) => JSON.parse(readText(study, "ideation/survey.json"));

withLab("a study rests on the lab's library, and later studies rest on it", async () => {
  using lab = openLibraryLab();
  await lab.research("library", "add", "works.jsonl", "--no-embed");
  const [study] = await lab.start("--topic", TOPIC, ...TABLE);
  expect(study).toMatchObject({ state: "finished", standing: "draft" });

  const keys = documentOf(study).references.map(({ key }) => key);
  expect(keys).toEqual(expect.arrayContaining(["my:key/1_%", "unsigned"]));
  expect(JSON.stringify(surveyOf(study))).not.toContain("borrow sugar");
  expect(surveyOf(study).novelty).toBe("close-work");
  const paper = readText(study, "paper/paper.md");
  expect(paper).toContain("on tables of seedlings");
  expect(paper).not.toMatch(/Zorblax|12%|undefined/);
  expect(readText(study, "paper/citations.md")).toContain(`own words: ${WORKS[0]?.abstract}`);
  const prior = JSON.parse(readText(study, "plan/contract.json")).arms.find(
    ({ shownAs }: { shownAs?: string }) => shownAs === "prior",
  );
  expect(prior).toMatchObject({
    method: { recipe: "naive-bayes" },
    grounds: expect.arrayContaining([expect.objectContaining({ key: "unsigned" })]),
  });
  expect((await lab.research("verify", study.id)).json).toEqual({ ok: true, problems: [] });

  const asked = lab.requests.length;
  const [again] = await lab.start("--proposal", join(study.path, "ideation/proposal.md"), ...TABLE, "--gate", "plan");
  expect(surveyOf(again)).toMatchObject({ novelty: "studied-here", earlier: [{ id: study.id, same: true }] });
  const summarised = lab.requests.map((request) => promptOf(request).includes("for #seedlings"));
  expect([summarised.slice(0, asked).includes(true), summarised.slice(asked).includes(true)]).toEqual([true, false]);
  const armsOf = (one: { path: string }) => JSON.parse(readText(one, "plan/contract.json")).arms;
  expect(armsOf(again)).toEqual(armsOf(study));

  const [next] = await lab.start("--follow-up", study.id);
  expect(next).toMatchObject({ state: "finished" });
  expect(readText(next, "paper/paper.md")).toContain(study.id);
  expect((await lab.research("verify", next.id)).json.ok).toBe(true);

  const edited = readText(study, "paper/document.json").replaceAll("was the baseline.", "was the best.");
  writeFileSync(join(study.path, "paper/document.json"), edited);
  expect(JSON.stringify((await lab.research("verify", study.id)).json.problems)).toMatch(
    /passage.*my:key|my:key.*passage/,
  );
});

withLab("--count plans as many different contracts", async () => {
  using lab = openLibraryLab();
  const studies = await lab.start("--topic", "Does feature scaling help?", "--count", "5", ...TABLE, "--gate", "plan");
  const hypotheses = studies.map((study: { path: string }) => {
    const { arms, condition } = JSON.parse(readText(study, "plan/contract.json"));
    return JSON.stringify([arms.map(({ method }: { method: object }) => method), condition]);
  });
  expect(new Set(hypotheses).size).toBe(5);
});

withLab("ideation searches online only when asked to, and goes on without a source that fails", async () => {
  const title = "K-nearest Neighbours and a Decision Tree on Fetched Tables";
  using services = serveLiterature([{ title, abstract: "We classify tables.", authors: ["Ada Sample"], year: 2021 }], {
    interfere: ({ source }) => (source === "arxiv" ? new Response("No.", { status: 400 }) : undefined),
  });
  using lab = openLibraryLab(services.env);
  await lab.start("--topic", TOPIC, ...TABLE, "--gate", "proposal");
  expect(services.requests).toEqual([]);

  const [study] = await lab.start("--topic", TOPIC, ...TABLE, "--gate", "proposal", "--literature", "arxiv,openalex");
  expect(surveyOf(study).searched.online).toEqual({
    answered: ["openalex"],
    problems: [expect.stringContaining("400")],
  });
  expect(readText(study, "ideation/survey.md")).toContain(title);
});

withLab(
  "situation 12: a study stops with the cause while its only search server is busy, and then resumes",
  async () => {
    const title = "K-nearest Neighbours and a Decision Tree on Fetched Tables";
    let busy = true;
    using services = serveLiterature(
      [{ title, abstract: "We classify tables.", authors: ["Ada Sample"], year: 2021 }],
      {
        interfere: () => (busy ? new Response("Busy.", { status: 429, headers: { "retry-after": "0.3" } }) : undefined),
      },
    );
    using lab = openLibraryLab(services.env);
    const [stopped] = await lab.start("--topic", TOPIC, ...TABLE, "--gate", "proposal", "--literature", "openalex");
    expect(stopped.state).toBe("stopped");
    expect(readText(stopped, "journal/course.json")).toMatch(/No online source answered.*HTTP 429 \(5 tries\)/);
    const times = services.requests.map(({ at }) => at);
    expect(times.slice(1).map((at, index) => at - (times[index] ?? 0) > 290)).toEqual([true, true, true, true]);

    busy = false;
    const { json: study } = await lab.research("resume");
    expect(study).toMatchObject({ id: stopped.id, state: "waiting" });
    expect(readText(study, "ideation/survey.md")).toContain(title);
  },
);
