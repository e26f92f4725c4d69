import { afterAll, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkModels } from "../../src/engine/check-models.ts";
import { canRun, orderFor, resumedSettings, settingsFor, withoutModel } from "../../src/engine/order.ts";
import { engine } from "../../src/engine/product.ts";
import { Resources } from "../../src/engine/resources.ts";
import { Shelf } from "../../src/engine/shelf.ts";
import { Shift } from "../../src/engine/shift.ts";
import type { Model } from "../../src/inference/model.ts";
import { chooseRoles } from "../../src/inference/roles.ts";
import type { Context } from "../../src/platform/context.ts";
import { loadSettings, parseFlags, type Settings } from "../../src/platform/settings.ts";
import { reviewByModel, stillHolds } from "../../src/stages/review/reviewer.ts";
import type { Study } from "../../src/stages/study.ts";
import type { Dossier } from "../../src/stages/writing/dossier.ts";
import { authorSummarised, modelReviewer, otherModels } from "../../src/stages/writing/roles.ts";
import { plainText } from "../../src/stages/writing/sentence.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { serveFakeApi } from "../support/fake-api.ts";
import { writeRandomGguf } from "../support/random-gguf.ts";

const listing = ["big", "org/judge"].map((id) => ({ id, max_model_len: 8192 }));
const api = serveFakeApi(
  ({ body }) => (body.model === "gone" ? new Response("No such model", { status: 404 }) : "Ready."),
  listing,
);
afterAll(() => api.stop());
const gguf = join(temporaryFolder(), "small.gguf");
await writeRandomGguf(gguf);

const KEY = "a-key-for-one-server-1234";
const abilities = { code: false, judge: true };
const playing = (name: string, judge = true) => ({
  name,
  backend: "api",
  abilities: { code: false, judge },
  overridden: false,
});

function typed(flags: Record<string, unknown>, env: NodeJS.ProcessEnv = {}, config = ""): Settings {
  const { home, cache } = testContext().settings;
  writeFileSync(join(home, "config.toml"), config);
  return loadSettings({ home, cache, ...parseFlags(flags) }, env);
}

test("each role comes from the strongest source that names it", () => {
  const config = '[role]\npeer = "c"\nevaluator = "c"\nreviewer = "c"';
  const { role } = typed({ role: ["reviewer=./a=b.gguf"] }, { RESEARCH_ROLE: "reviewer=b, peer=b" }, config);
  expect(role).toEqual({ reviewer: "./a=b.gguf", peer: "b", evaluator: "c" });
});

test.each(["judge=big", "author=big", "reviewer", "reviewer=", "reviewer=api:"])("--role %s is refused", (role) => {
  expect(() => parseFlags({ role: [role] })).toThrow("--role cannot be");
});

test("a name is looked for as a file, on the server, and in the catalogue", async () => {
  const role = { reviewer: "org/judge", peer: gguf, evaluator: "author" };
  const chosen = await chooseRoles(testContext({ apiUrl: api.url, apiModel: "big", role }));
  expect(chosen.map(({ role, choice }) => [role, choice.backend])).toEqual([
    ["peer", "llama.cpp"],
    ["reviewer", "api"],
  ]);
  expect(chosen[0]?.settings.apiUrl).toBeUndefined();
  const named = (reviewer: string, apiUrl?: string) => chooseRoles(testContext({ apiUrl, role: { reviewer } }));
  await expect(named("bigg", api.url)).rejects.toThrow('The reviewer cannot be "bigg". The server');
  await expect(named("big")).rejects.toThrow("There is no model called");
  await expect(named("api:big")).rejects.toThrow("No server is named");
});

test("a role's model that does not answer is found before the study, even with --abilities", async () => {
  const ctx = testContext({ apiUrl: api.url, apiModel: "big", role: { reviewer: "api:gone" }, abilities });
  await expect(checkModels(ctx)).rejects.toThrow("HTTP 404");
});

test("a local author keeps a reviewer on a server, through the queue and resume, and the key goes nowhere else", async () => {
  const flags = { model: gguf, role: ["reviewer=org/judge"], abilities: "judge" };
  const settings = typed({ ...flags, apiUrl: api.url }, { RESEARCH_API_KEY: KEY });
  expect(typed(flags, {}, `api-url = "${api.url}"`)).toMatchObject({ model: gguf, roleUrl: api.url });
  const model = await checkModels({ ...testContext(), settings });
  expect(model).toMatchObject({
    backend: "llama.cpp",
    roles: { reviewer: { name: "org/judge", backend: "api", abilities } },
  });
  expect(api.requests.at(-1)?.headers.get("authorization")).toBe(`Bearer ${KEY}`);

  const order = orderFor(settings, model);
  expect(JSON.stringify(order)).not.toContain(KEY);
  const pinned = { model: gguf, role: { reviewer: "api:org/judge" }, roleUrl: api.url };
  expect(settingsFor(settings, order)).toMatchObject({ ...pinned, apiKey: KEY });
  const stranger = typed({}, { RESEARCH_API_KEY: "another-key", RESEARCH_API_URL: "http://other.invalid" });
  expect([canRun(settings, order), canRun(stranger, order), canRun(typed({}), order)]).toEqual([true, false, false]);
  expect(settingsFor(stranger, orderFor({ ...settings, apiKey: undefined }, model)).apiKey).toBeUndefined();
  expect(resumedSettings(stranger, order.settings, {})).toMatchObject({ ...pinned, apiKey: undefined });
  const moved = resumedSettings(typed({}), order.settings, { apiUrl: "http://moved.invalid", role: { peer: "big" } });
  expect(moved).toMatchObject({ model: gguf, roleUrl: "http://moved.invalid", role: { ...pinned.role, peer: "big" } });
  expect(moved.apiUrl).toBeUndefined();
  expect(orderFor(withoutModel(settings), null).needsKey).toBe(false);
});

test("only one local model is in memory at a time, and a server's displaces none", async () => {
  const log: string[] = [];
  const openModel = async ({ settings }: Context): Promise<Model> => {
    const name = `${settings.model ?? settings.apiModel}`;
    return {
      info: { name, identity: name, backend: settings.apiUrl ? "api" : "llama.cpp" },
      ask: () => Promise.reject(new Error("Nothing is asked.")),
      context: async () => log.push(`use ${name}`),
      close: async () => void log.push(`free ${name}`),
    };
  };
  const role = { reviewer: "local:b", peer: "local:a", evaluator: "api:big" };
  const ctx = testContext({ model: "a", role, roleUrl: api.url });
  const resources = new Resources(ctx, engine, new Shift(new Shelf({ openModel })), { within: (_, send) => send() });
  const use = (as: Parameters<Resources["withModel"]>[0]) =>
    resources.withModel(as, (model) => model.context(ctx.signal));
  for (const as of ["author", "evaluator", "peer"] as const) await use(as);
  await Promise.all([use("reviewer"), use("summariser")]);
  expect(log.slice(0, 3)).toEqual(["use a", "use big", "use a"]);
  expect(log.slice(3).join()).toMatch(/^(free a,use b,free b,use a|use a,free a,use b)$/);
});

test("an author that can judge gets no review from a reviewer that cannot", async () => {
  const record = { model: { ...playing("big"), roles: { reviewer: playing("small", false) } } };
  const study = { record } as Study;
  expect(await reviewByModel(study, {} as Dossier)).toBeNull();
  expect(await stillHolds(study, {} as Dossier, {} as Parameters<typeof stillHolds>[2])).toBe(true);
  expect(plainText(modelReviewer(record, false))).toContain("small, was found unable to judge");
});

test("the paper says who played each role, by who answered", () => {
  const alone = { model: playing("big") };
  expect(plainText(modelReviewer(alone, true))).toMatch(/^The same model reviewed.*a model's, and do not raise/);
  expect(otherModels(alone, "the accounts")).toEqual([]);
  const roles = { summariser: playing("small", false), peer: playing("late"), reviewer: playing("big") };
  const cast = { model: { ...playing("big"), roles }, answered: { peer: ["big"], reviewer: ["big"] } };
  expect(plainText(otherModels(cast, "the accounts"))).toMatch(
    /^As the summariser, small \(.*unable to judge.*\) wrote the accounts\.$/,
  );
  expect([authorSummarised(alone), authorSummarised(cast)]).toEqual([true, false]);
  expect(plainText(modelReviewer(cast, true))).toStartWith("The same model");
});
