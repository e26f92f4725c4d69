import { expect, test } from "bun:test";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attend } from "../../src/engine/attend.ts";
import { settled } from "../../src/engine/live-replies.ts";
import { openModel } from "../../src/inference/open.ts";
import type { Context } from "../../src/platform/context.ts";
import { addEvent } from "../../src/store/events.ts";
import { writeLiveReply } from "../../src/store/live-reply.ts";
import { newStudy, orderOf, say, scripted, step, TOKEN } from "../engine/script.ts";
import { testContext } from "../support/context.ts";
import { serveFakeApi, streamed } from "../support/fake-api.ts";
import { browse, withBrowser } from "./browser.ts";
import { listen, type Sent } from "./events.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

test("no event is lost or repeated over a reconnect, nor over a restart of the server", async () => {
  const ctx = testContext();
  const [id, other] = [await newStudy(ctx), await newStudy(ctx)];
  const tell = (...labels: string[]) => {
    for (const label of labels)
      for (const study of [id, other]) addEvent(ctx.settings.home, study, { type: "progress", label });
  };
  const received: Sent[] = [];
  let site = await openSite(ctx);
  const receiveUpTo = async (label: string) => {
    using stream = await listen(site, `?study=${id}&after=0`, received.at(-1)?.id);
    await stream.next(({ data }) => data.includes(label));
    received.push(...stream.sent);
  };
  tell("one", "two", "three");
  await receiveUpTo("two");
  tell("four");
  await receiveUpTo("four");
  await site.close();
  tell("five", "six");
  site = await openSite(ctx);
  await receiveUpTo("six");
  expect(received.filter(({ event }) => event === "study").map(({ data }) => JSON.parse(data))).toMatchObject(
    ["one", "two", "three", "four", "five", "six"].map((label) => ({ study: id, label })),
  );
});

/** A study whose one call goes to a server that sends what `send` is given, until it is given nothing. */
async function dictated(gates: "proposal"[] = [], prepare = (_: Context) => {}) {
  const pieces = new TransformStream<string, string>();
  const writer = pieces.writable.getWriter();
  const api = serveFakeApi(() => streamed(pieces.readable));
  const ctx = testContext({ apiUrl: api.url, apiModel: "fake" });
  prepare(ctx);
  const id = await newStudy(ctx, "trees", gates);
  const engine = scripted({
    async ideation(study) {
      await study.step(step("think", say), "trees");
      return { next: "done" };
    },
  });
  const ended = attend(ctx, { ...engine, openModel }, id, orderOf(ctx)).finally(api.stop);
  const send = (piece?: string) => void (piece === undefined ? writer.close() : writer.write(piece));
  return { ctx, id, ended, send, site: await openSite(ctx) };
}

test("a reply streams, masked, is whole after a reconnect, and leaves nothing behind", async () => {
  const { ctx, id, ended, send, site } = await dictated();
  const replyWith = (text: string) => (sent: Sent) => sent.event === "reply" && sent.data.includes(text);
  using first = await listen(site, `?study=${id}`);
  send(`Once ${TOKEN.slice(0, 30)}`);
  expect(JSON.parse((await first.next(replyWith("Once"))).data)).toEqual({
    ...{ live: true, role: "author", purpose: "say it", model: "fake" },
    text: "Once ",
  });
  send(`${TOKEN.slice(30)} ${HOSTILE} upon `);
  await first.next(replyWith("upon"));

  using second = await listen(site, `?study=${id}`);
  const { text } = JSON.parse((await second.next(replyWith(""))).data);
  expect(text).toBe(`Once [secret removed] ${HOSTILE} upon `);
  expect(isEscaped(await site.html(`/studies/${id}`))).toBe(true);

  send("a time.");
  send();
  expect(JSON.parse((await second.next(replyWith("time."))).data)).toMatchObject({
    live: false,
    text: `${text}a time.`,
  });
  expect(await ended).toMatchObject({ state: "finished" });
  expect(readdirSync(join(ctx.settings.home, "replying"))).toEqual([]);

  writeLiveReply(ctx.settings.home, id, { purpose: "peer", model: "fake", text: "Left by a killed process" });
  expect((await site.json(`/studies/${id}`)).reply).toMatchObject({ live: false, purpose: "say it" });
});

test("a study goes on when its reply cannot be shown", async () => {
  const { ended, send } = await dictated([], ({ settings }) => writeFileSync(join(settings.home, "replying"), ""));
  send("Some words.");
  send();
  expect(await ended).toMatchObject({ state: "finished" });
});

test.each([
  ["Use https://ada:hunter2", "Use "],
  ['{"a":"b","c":"dd', '{"a":"b","c":"'],
  ["Key: -----BEGIN RSA PRIVATE KEY-----\nMIIE\nabcd\n", "Key: "],
  ["The key is open ses", "The key is "],
  ["決定木は", "決定木は"],
])("of %j, what may yet become a secret is held back", (text, shown) => {
  expect(settled(text, "open sesame 42")).toBe(shown);
});

withBrowser("in a browser, the reply grows as text, and a gate's buttons come without a reload", async () => {
  const { id, ended, send, site } = await dictated(["proposal"]);
  await browse(site, async (page) => {
    await page.goto(`/studies/${id}`);
    let loads = 0;
    page.on("load", () => loads++);
    send("Once ");
    await page.locator("#reply[data-state=live]", { hasText: "Once" }).waitFor();
    send(`${HOSTILE} `);
    await page.locator("#reply[data-state=live] pre", { hasText: `Once ${HOSTILE}` }).waitFor();
    send();
    await page.getByRole("button", { name: "Approve" }).waitFor();
    await page.getByText("last reply").waitFor();
    expect(loads).toBe(0);
  });
  await ended;
});
