import { expect, setSystemTime, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { checkModels } from "../../src/engine/check-models.ts";
import { canRun, orderFor, resumedSettings } from "../../src/engine/order.ts";
import { chooseModel } from "../../src/inference/choose.ts";
import { fallbackOf } from "../../src/inference/fallback.ts";
import { modelKey, openModel } from "../../src/inference/open.ts";
import { BadInput, Interrupted } from "../../src/platform/errors.ts";
import { loadSettings, type Settings } from "../../src/platform/settings.ts";
import { knownAbilities } from "../../src/scope/abilities.ts";
import { plainText } from "../../src/stages/writing/sentence.ts";
import { standIns } from "../../src/stages/writing/stand-ins.ts";
import { answerBattery } from "../support/battery-answers.ts";
import { temporaryFolder } from "../support/context.ts";
import { serveFakeApi } from "../support/fake-api.ts";
import { writeRandomOnnx } from "../support/random-onnx.ts";
import { cleanUp, failureOf, never, user, watchedContext } from "./support.ts";

const { defer } = cleanUp();
const ADDRESS = "http://127.0.0.1:1/v1";
const pick = { messages: user("Pick."), schema: z.enum(["yes", "no"]), maxTokens: 20 };

function setUp(reply: Parameters<typeof serveFakeApi>[0] = () => "yes") {
  const api = serveFakeApi(reply, [{ id: "spare", max_model_len: 2048 }]);
  defer(api.stop);
  const folder = join(temporaryFolder(), "own");
  const mend = () => writeRandomOnnx(folder);
  mend();
  const ctx = watchedContext({ model: folder, roleUrl: api.url, fallbackModel: "spare", cores: 1 });
  const open = async () => {
    const model = await openModel(ctx);
    defer(model.close);
    return model;
  };
  return { api, ctx, open, mend, damage: () => writeFileSync(join(folder, "onnx/model.onnx"), "damaged") };
}

test("the server hears nothing until the local model fails, answers while it rests, and gives way again", async () => {
  const { api, ctx, open, mend, damage } = setUp();
  const model = await open();
  const standIn = async () => (await model.ask(pick, never)).exchanges[0]?.standIn;
  expect([await standIn(), await model.context(never), api.requests]).toEqual([undefined, 8192, []]);

  await model.close();
  damage();
  expect(await standIn()).toEqual({
    model: "spare",
    remote: false,
    cause: expect.stringContaining("failed twice on own"),
  });
  expect(ctx.said()).toContain(`Its prompts go to spare at ${api.url}`);
  mend();
  expect([(await standIn())?.model, await model.context(never)]).toEqual(["spare", 2048]);

  setSystemTime(Date.now() + 11 * 60_000);
  defer(() => setSystemTime());
  expect(await standIn()).toBeUndefined();
  expect(ctx.said()).toContain("own works again");
  expect(api.requests).toHaveLength(2);
});

test("an abort and a bad answer are no failures of the local model", async () => {
  const { api, open } = setUp();
  const model = await open();
  const stop = new AbortController();
  const asking = failureOf(model.ask(pick, stop.signal));
  stop.abort(new Interrupted());
  expect(await asking).toBeInstanceOf(Interrupted);
  expect(await model.ask({ ...pick, schema: z.boolean().refine(() => false) }, never)).toMatchObject({ ok: false });
  expect(api.requests).toEqual([]);
});

test("when both fail, the error has both causes", async () => {
  const { open, damage } = setUp(() => new Response("No credit", { status: 402 }));
  damage();
  expect((await failureOf((await open()).ask(pick, never))).message).toMatch(/failed twice on own.*402.*No credit/s);
});

test("a fallback's answers are never taken for the measure of the local model", async () => {
  const { ctx, damage } = setUp((request) => answerBattery(request, { code: true, judge: true }) ?? "Ready.");
  damage();
  expect(await checkModels(ctx)).toMatchObject({
    name: "own",
    abilities: { code: false, judge: false },
    untested: true,
  });
  expect(knownAbilities(ctx.settings, (await chooseModel(ctx)).identity)).toBeUndefined();
});

test.each([true, false])("the fallback of a judge is tested, and refused unless it can judge: %p", async (judge) => {
  const { ctx } = setUp((request) => answerBattery(request, { code: false, judge }) ?? "");
  const earlier = { name: "own", backend: "onnx", abilities: { code: false, judge: true }, overridden: false };
  if (judge) return expect(await checkModels(ctx, earlier)).toEqual(earlier);
  const refusal = await failureOf(checkModels(ctx, earlier));
  expect(refusal).toBeInstanceOf(BadInput);
  expect(refusal.message).toBe("own is trusted to judge, and its fallback, spare, failed the tests for that.");
});

test("offline, a fallback on another machine is left out, and one on this machine is not", () => {
  const forbidden = (roleUrl: string) =>
    fallbackOf(watchedContext({ roleUrl, fallbackModel: "f", offline: true }).settings)?.forbidden;
  expect([forbidden("https://localhost.invalid/v1"), forbidden(ADDRESS)]).toEqual([true, false]);
  expect(() => fallbackOf(watchedContext({ fallbackModel: "f" }).settings)).toThrow("names a model on a server");
});

function settingsOf(config: string, flags: Partial<Settings>): Settings {
  const home = temporaryFolder();
  writeFileSync(join(home, "config.toml"), config);
  return loadSettings({ home, ...flags }, {});
}

const CONFIG = `api-url = "${ADDRESS}"\nfallback-model = "f"`;

test.each<[string, Partial<Settings>, (string | undefined)[]]>([
  ["", { model: "m", apiUrl: ADDRESS, fallbackModel: "f" }, ["m", undefined, "f"]],
  ['model = "m"', { apiUrl: ADDRESS, fallbackModel: "f" }, ["m", undefined, "f"]],
  [CONFIG, {}, [undefined, undefined, "f"]],
  [CONFIG, { model: "m" }, ["m", undefined, "f"]],
  [CONFIG, { fallbackModel: "none" }, [undefined, undefined, undefined]],
  [CONFIG, { apiModel: "a" }, [undefined, ADDRESS, "f"]],
  [`${CONFIG}\napi-model = "a"`, { model: "m" }, ["m", undefined, "f"]],
  [`api-url = "${ADDRESS}"`, { model: "m" }, ["m", undefined, undefined]],
])("%j with %j gives the model, the author's server and the fallback %j", (config, flags, expected) => {
  const settings = settingsOf(config, flags);
  expect([settings.model, settings.apiUrl, fallbackOf(settings)?.name]).toEqual(expected);
});

test("a study keeps its fallback and waits for its key; resume adds one, or turns it off", () => {
  const model = { name: "m", backend: "llama.cpp", abilities: { code: false, judge: false }, overridden: false };
  const [plain, settings] = [settingsOf("", { model: "m" }), settingsOf(CONFIG, { model: "m", apiKey: "key" })];
  const order = orderFor(settings, model);
  expect([canRun(settings, order), canRun(plain, order)]).toEqual([true, false]);
  expect(fallbackOf(resumedSettings(plain, order.settings, {}))?.server.address).toBe(ADDRESS);
  expect(orderFor(resumedSettings(settings, order.settings, { fallbackModel: "none" }), model).needsKey).toBe(false);
  const added = resumedSettings(plain, orderFor(plain, model).settings, { apiUrl: ADDRESS, fallbackModel: "f" });
  expect([added.model, added.apiUrl, fallbackOf(added)?.name]).toEqual(["m", undefined, "f"]);
  const others = [{ apiKey: "other" }, { fallbackModel: "g" }, { offline: true }].map((one) => ({
    ...settings,
    ...one,
  }));
  expect(new Set([settings, { ...settings, trialSeconds: 1 }, ...others].map(modelKey)).size).toBe(4);
});

test("the paper says what a fallback was asked for, and that the text left the machine", () => {
  const stoodIn = [
    { model: "spare", insteadOf: "own", remote: true, purposes: ["rationale", "reviewer"], throughout: false },
  ];
  expect(plainText(standIns({ stoodIn }))).toBe(
    "The local model own failed, and spare, reached through an API, answered some of its calls, for the introduction and reviewing. " +
      "The text of those calls left this machine for a server.",
  );
});
