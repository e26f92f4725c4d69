import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { addItems } from "../../src/library/add.ts";
import { openLibrary } from "../../src/library/library.ts";
import { openSearch } from "../../src/library/search/search.ts";
import { BadInput } from "../../src/platform/errors.ts";
import { UPLOAD_BYTES } from "../../src/web/guards/size.ts";
import { Warm } from "../../src/web/resources/open-library.ts";
import { plainFileName, withUploads } from "../../src/web/resources/uploads.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { browse, withBrowser } from "./browser.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";
import { formWith } from "./uploading.ts";

closeSitesAfterAll();

const ctx = testContext({ cache: temporaryFolder() });
const { home, cache } = ctx.settings;
const site = await openSite(ctx, { variables: { RESEARCH_OFFLINE: "true" } });
const keysOf = (list: { works: { key: string }[] }) => list.works.map(({ key }) => key);
const upload = async (...files: [string, string][]) =>
  site.finish(await site.post("/api/library/upload", formWith("files", files)));

const BIBTEX = `@article{lab/2020:quokka, title={Counting quokkas}, author={Ann Lee}, year={2020}, journal={Field}}
@article{untitled, author={Bo Chen}, year={2021}}`;

describe("the library's pages", () => {
  test("search a new home's starter works by keyword, say so, and neither write nor download", async () => {
    const before = readdirSync(home).sort();
    const found = await site.json("/library?q=random+forests");
    expect(keysOf(found)).toContain("breiman2001random");
    expect(found.notice).toContain("keyword only: the embedding model is not downloaded");
    expect(await site.html("/library/work?key=breiman2001random")).toContain("Summary, written by a model");
    expect([readdirSync(home).sort(), readdirSync(cache)]).toEqual([before, []]);
  });

  test("see what is added meanwhile, rank it as the command does, and escape it", async () => {
    const work = { key: "odd", type: "misc" as const, title: `Forests ${HOSTILE}`, authors: ["Ann Lee"] };
    await addItems(ctx, [{ place: "a", work: { ...work, abstract: HOSTILE }, body: `# Method\n\n${HOSTILE}` }]);
    const library = openLibrary(ctx.settings);
    library.db.run("UPDATE works SET record = json_set(record, '$.url', 'javascript:alert(1)') WHERE key = 'odd'");
    const hits = await openSearch(ctx, library).find("forests", 30);
    library.close();
    expect(keysOf(await site.json("/library?q=forests"))).toEqual(hits.map((hit) => hit.work.key));
    expect(hits.map((hit) => hit.work.key)).toContain("odd");
    const pages = ["/library", "/library/work?key=odd", `/library?q=${encodeURIComponent(HOSTILE)}`];
    for (const path of pages) expect(isEscaped(await site.html(path))).toBe(true);
    expect(await site.html("/library/work?key=odd")).toContain("<span>javascript:alert(1)</span>");
    expect((await site.json("/library/work?key=odd")).passages).toEqual([{ heading: "Method", text: HOSTILE }]);
    expect((await site.request("/library/work?key=none")).status).toBe(404);
  });

  test("list every work once, the latest first", async () => {
    const { paging } = await site.json("/library");
    const keys: string[] = [];
    for (let page = 1; page <= paging.pages; page++) keys.push(...keysOf(await site.json(`/library?page=${page}`)));
    expect([keys[0], keys.length, new Set(keys).size]).toEqual(["odd", paging.total, paging.total]);
  });

  test("keep what is slow to open until it is out of date, idle, or the server stops", async () => {
    const [stopping, log] = [new AbortController(), [] as string[]];
    const open = () => {
      log.push("open");
      return { close: () => void log.push("close") };
    };
    const warm = new Warm(stopping.signal, open, 20);
    await Promise.all(["a", "a", "b"].map((stamp) => warm.use(stamp, () => log.push(stamp))));
    await Bun.sleep(60);
    await warm.use("b", () => stopping.abort());
    await Bun.sleep(1);
    expect(log).toEqual(["open", "a", "a", "close", "open", "b", "close", "open", "close"]);
  });
});

describe("an upload to the library", () => {
  test("adds what it can, and gives the cause of each thing that it skips", async () => {
    const task = await upload(
      ["../../refs.bib", BIBTEX],
      ["refs.bib", BIBTEX.split("\n")[0] ?? ""],
      ["holiday.jpg", "not a bibliography"],
      ["notes.md", "# Wombats\n\nThey dig."],
      ["blank.md", "\n\n"],
    );
    expect(task.outcome.summary).toEqual([
      "Added 2 works; 1 there already; 3 skipped.",
      expect.stringMatching(/^Skipped holiday.jpg: It is in no format/),
      expect.stringMatching(/^Skipped refs.bib:2: .* no title/),
      "Skipped blank.md: The note is empty.",
    ]);
    expect(JSON.stringify(task)).not.toContain("research-upload-");
    const { bibtex } = await site.json(`/library/work?key=${encodeURIComponent("lab/2020:quokka")}`);
    expect(bibtex).toStartWith("@article{lab/2020:quokka,");

    const [key] = keysOf(await site.json("/library?q=wombats"));
    const kept = fileURLToPath((await site.json(`/library/work?key=${key}`)).work.url);
    expect([kept.startsWith(home), readFileSync(kept, "utf8")]).toEqual([true, "# Wombats\n\nThey dig."]);
    expect(readdirSync(join(home, "library-notes"))).toHaveLength(1);
  });

  test("of nothing readable fails with the cause", async () => {
    const { state, failure } = await upload(["papers.zip", "PK"]);
    expect([state, failure.remedy]).toEqual(["failed", expect.stringContaining("papers.zip: It is an archive")]);
    expect((await site.post("/api/library/upload", new FormData())).status).toBe(400);
  });

  test("lies in a private folder, which goes when the work fails", async () => {
    let [folder, mode] = ["", 0];
    const work = withUploads([new File(["x"], "../a.bib")], async ([first]) => {
      folder = dirname(dirname(first?.path ?? ""));
      mode = statSync(folder).mode & 0o777;
      throw new BadInput(`${first?.path} is bad.`, "");
    });
    await expect(work({ signal: ctx.signal, onLine: () => {} })).rejects.toThrow(/^a\.bib is bad/);
    expect([mode, existsSync(folder)]).toEqual([0o700, false]);
  });

  test("never takes a file's name for a path", () => {
    const names = ["../../x.bib", "C:\\a\\b.ris", "..", "a\0\n<b>.pdf", "Größe.md"];
    expect(names.map(plainFileName)).toEqual(["x.bib", "b.ris", "file", "a___b_.pdf", "Größe.md"]);
    expect(plainFileName(`${"𠀀".repeat(500)}.bib.gz`)).toMatch(/^.{53}\.bib\.gz$/u);
  });

  test.each(["library", "data"])("over the limit that /%s/upload states is refused", async (section) => {
    expect(await site.html(`/${section}/upload`)).toContain("Up to 100 MB");
    const megabyte = new Uint8Array(1e6);
    const whole = new Blob(Array(UPLOAD_BYTES / 1e6 + 1).fill(megabyte));
    let sent = 0;
    // A stream is sent in chunks, with no Content-Length.
    const chunked = new ReadableStream({
      pull: (stream) => (sent++ * 1e6 > UPLOAD_BYTES ? stream.close() : stream.enqueue(megabyte)),
    });
    for (const body of [whole, chunked]) {
      const headers = { "content-type": "multipart/form-data; boundary=x" };
      const response = await site.request(`/api/${section}/upload`, { method: "POST", body, headers });
      expect([response.status, (await response.json()).error]).toEqual([413, expect.stringContaining("100 MB")]);
    }
  });
});

withBrowser("in a browser, search follows the typing, too large a file is held back, and slow parts arrive", () =>
  browse(site, async (page) => {
    await page.goto("/library");
    await page.getByLabel("Search the library").fill("quokkas");
    await page.waitForURL("**/library?q=quokkas");
    await page.getByText("Searching by keyword only").waitFor();
    expect(await page.locator("#results li > a").allTextContents()).toEqual(["Counting quokkas"]);

    await page.getByRole("link", { name: "Add works" }).click();
    const large = join(temporaryFolder(), "large.pdf");
    await Bun.write(large, "");
    truncateSync(large, UPLOAD_BYTES + 1);
    await page.getByLabel("Files").setInputFiles(large);
    expect(await page.locator("input:invalid").count()).toBe(1);
    await page.getByLabel("Files").setInputFiles({ name: "a.bib", mimeType: "text/plain", buffer: Buffer.from("@") });
    expect(await page.locator("input:invalid").count()).toBe(0);

    await page.goto("/machine");
    await page.locator("#awaiting").waitFor({ state: "detached" });
  }),
);
