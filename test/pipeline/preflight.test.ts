import { describe, expect } from "bun:test";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveFakeApi } from "../support/fake-api.ts";
import { DATA, openLab, withLab } from "./lab.ts";

const START = ["start", "--topic", "Does bagging help decision trees?", ...DATA, "--abilities", "judge"];

describe("what the last stage needs is missed before the first stage starts", () => {
  const refusal = async (prepare: (home: string) => void, ...flags: string[]) => {
    const api = serveFakeApi(({ body }) =>
      body.model === "writer" ? "Ready." : Response.json({ error: { message: "no such model" } }, { status: 404 }),
    );
    try {
      const { home, research } = openLab();
      prepare(home);
      const { json, status } = await research(...START, "--api-url", api.url, "--api-model", "writer", ...flags);
      expect(status).not.toBe(0);
      expect(existsSync(join(home, "studies"))).toBe(false);
      return `${json.error} ${json.remedy}`;
    } finally {
      api.stop();
    }
  };
  const validator = (text: string) => (home: string) => {
    mkdirSync(join(home, "validators/replay"), { recursive: true });
    writeFileSync(join(home, "validators/replay/validator.json"), text);
  };

  withLab("the reviewer's model", async () => {
    expect(await refusal(() => {}, "--role", "reviewer=api:judge")).toMatch(
      /The reviewer, judge, cannot be used.*HTTP 404/,
    );
  });

  withLab("a validator's folder", async () => {
    const gone = { version: 1, name: "replay", kind: "shell", command: "true", folder: "/nonexistent/lab" };
    expect(await refusal(validator(JSON.stringify(gone)))).toMatch(
      /replay needs \/nonexistent\/lab.*validators rm replay/,
    );
  });

  withLab("a validator that cannot be read", async () => {
    expect(await refusal(validator("{"))).toMatch(/validator.json is not JSON.*validators rm replay/);
  });
});
