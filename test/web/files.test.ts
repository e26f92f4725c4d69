import { describe, expect, test } from "bun:test";
import { appendFileSync, mkdirSync, readdirSync, readlinkSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FileView } from "../../src/web/files/browse.ts";
import { FILE_POLICY } from "../../src/web/guards/headers.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { browse, withBrowser } from "./browser.ts";
import { writtenStudy } from "./measured.ts";
import { closeSitesAfterAll, HOSTILE, isEscaped, openSite } from "./site.ts";

closeSitesAfterAll();

const ctx = testContext();
const site = await openSite(ctx);
const { url, path, write } = await writtenStudy(ctx);
const lines = Array.from({ length: 5000 }, (_, at) => `step ${at} ${"é".repeat(at % 150)}`);
const LOG = `${lines.join("\n")}\n`;
write("logs/long.log", LOG);
const textOf = async (file: string) => ((await site.json(`${url}/files/${file}`)) as FileView).text;

describe("files", () => {
  test("are listed by pages, folders first, without .git", async () => {
    mkdirSync(join(path, "many/z"), { recursive: true });
    for (let n = 100; n < 220; n++) writeFileSync(join(path, `many/${n}`), "12345");
    const names = async (at: string) =>
      (await site.json(`${url}/files${at}`)).items.map(({ name }: { name: string }) => name);
    expect((await names("/many")).slice(0, 2)).toEqual(["z", "100"]);
    expect(await names("/many?page=2")).toHaveLength(21);
    expect(await names("")).toContain("study.json");
    expect(await names("")).not.toContain(".git");
  });

  test("have numbered lines, and their names and text are escaped", async () => {
    const name = `${HOSTILE.replaceAll("/", "")} 100%#?.py`;
    write(`odd/${name}`, `one\n${HOSTILE}\n`);
    const listing = await site.html(`${url}/files/odd`);
    const address = `${url}/files/odd/${encodeURIComponent(name)}`;
    expect(listing).toContain(address.replaceAll("'", "&#39;"));
    const page = await site.html(address);
    expect(page).toMatch(/id="L2"><a href="#L2"[^>]*>2<\/a>&quot;/);
    expect([isEscaped(listing), isEscaped(page)]).toEqual([true, true]);
    const { headers } = await site.request(address.replace("/files/", "/raw/"));
    expect(headers.get("content-disposition")).toMatch(/^inline; filename="[\w. -]+"; filename\*=UTF-8''[\w.%!~-]+$/);
  });

  test("that are long logs open at their end, and their windows meet exactly in both directions", async () => {
    const [backwards, forwards]: [string[], string[]] = [[], []];
    for (
      let part = await textOf("logs/long.log");
      part;
      part = part.start > 0 ? await textOf(`logs/long.log?to=${part.start}`) : null
    ) {
      expect(part.lines.length).toBeLessThan(2000);
      expect(part.lines[0]).toBe(lines[(part.firstLine ?? 0) - 1]);
      backwards.unshift(...part.lines);
    }
    for (
      let part = await textOf("logs/long.log?from=0");
      part;
      part = part.end < part.size ? await textOf(`logs/long.log?from=${part.end}`) : null
    )
      forwards.push(...part.lines);
    expect([backwards, forwards]).toEqual([lines, lines]);
  });

  test("of one long line are cut between characters", async () => {
    write("line.txt", "€".repeat(100_000));
    for (const query of ["", "?to=999999999", "?from=-5", "?from=x"])
      expect((await textOf(`line.txt${query}`))?.lines).toEqual([expect.stringMatching(/^€{1000,50000}$/)]);
  });
});

describe("a download", () => {
  const get = (headers = {}, method = "GET") => site.request(`${url}/raw/logs/long.log`, { method, headers });
  const bytes = Buffer.from(LOG);

  test("is the file, or the range that was asked for", async () => {
    expect(await (await get()).text()).toBe(LOG);
    for (const [range, start, end] of [
      ["5-9", 5, 10],
      ["-7", bytes.length - 7, bytes.length],
      ["9-99999999", 9, bytes.length],
    ] as const) {
      const part = await get({ range: `bytes=${range}` });
      expect([part.status, part.headers.get("content-range")]).toEqual([
        206,
        `bytes ${start}-${end - 1}/${bytes.length}`,
      ]);
      expect(bytes.subarray(start, end).equals(await part.bytes())).toBe(true);
    }
    expect((await get({ range: `bytes=${bytes.length}-` })).status).toBe(416);
    for (const headers of [{ range: "bytes=9-2" }, { range: "bytes=0-1", "if-range": '"older"' }])
      expect(await (await get(headers)).text()).toBe(LOG);
  });

  test("leaves no file open, also when it is broken off", async () => {
    write("huge.log", Buffer.alloc(30_000_000, "line\n"));
    const isOpen = () =>
      readdirSync("/proc/self/fd").some((fd) => {
        try {
          return readlinkSync(`/proc/self/fd/${fd}`).endsWith("huge.log");
        } catch {
          return false;
        }
      });
    await site.request(`${url}/raw/huge.log`, { method: "HEAD" });
    expect(isOpen()).toBe(false);
    const stopping = new AbortController();
    await site.request(`${url}/raw/huge.log`, { signal: stopping.signal });
    stopping.abort();
    while (isOpen()) await Bun.sleep(20);
  });

  test("of a binary file is an attachment", async () => {
    write("weights.bin", new Uint8Array([1, 0, 2]));
    const { headers } = await site.request(`${url}/raw/weights.bin`);
    expect([headers.get("content-type"), headers.get("content-security-policy")]).toEqual([
      "application/octet-stream",
      FILE_POLICY,
    ]);
    expect(headers.get("content-disposition")).toStartWith("attachment;");
    expect(await site.html(`${url}/files/weights.bin`)).toContain("is not text");
  });
});

describe("what an experiment planted", () => {
  test("is refused if it is a link, lies behind one, or is a pipe", async () => {
    const outside = temporaryFolder();
    mkdirSync(join(outside, "inner"));
    writeFileSync(join(outside, "inner/private.txt"), "not for pages");
    mkdirSync(join(path, "planted"));
    symlinkSync(join(outside, "inner/private.txt"), join(path, "planted/file"));
    symlinkSync(outside, join(path, "planted/folder"));
    expect(Bun.spawnSync(["mkfifo", join(path, "planted/pipe")]).success).toBe(true);
    const refused = {
      file: 403,
      folder: 403,
      "folder/inner": 403,
      "folder/inner/private.txt": 403,
      pipe: 403,
      "..%2F..%2F..%2Ftokens.json": 404,
      "..%2F.git%2FHEAD": 404,
      "a%00": 404,
    };
    for (const [file, status] of Object.entries(refused))
      for (const as of ["files", "raw"])
        expect([as, file, (await site.request(`${url}/${as}/planted/${file}`)).status]).toEqual([as, file, status]);
    for (const file of ["files/.git", "files/.git/HEAD", "raw/.git/HEAD"])
      expect((await site.request(`${url}/${file}`)).status).toBe(404);
    const listing = await site.html(`${url}/files/planted`);
    expect([listing.includes("a link, not followed"), listing.includes("/files/planted/file")]).toEqual([true, false]);
  });

  test("as .git is no history", async () => {
    const other = await writtenStudy(ctx);
    await other.commit("Private", { "a.txt": "a" });
    expect(await site.html(`${other.url}/commits`)).toContain("Private");
    for (const [part, status] of [
      [".git/refs", 403],
      [".git", 200],
    ] as const) {
      const moved = join(temporaryFolder(), "moved");
      renameSync(join(other.path, part), moved);
      symlinkSync(moved, join(other.path, part));
      const response = await site.request(`${other.url}/commits`);
      expect([response.status, (await response.text()).includes("Private")]).toEqual([status, false]);
    }
  });

  withBrowser("cannot run script in Chromium, and a growing log can be followed there", async () => {
    const script = "<script>alert(1); localStorage.ran = 1</script>";
    write("page.html", `<!doctype html>${script}`);
    write(
      "drawing.svg",
      `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(2)">${script}</svg>`,
    );
    write("growing.log", LOG);
    await browse(site, async (page) => {
      for (const address of ["raw/page.html", "raw/drawing.svg", "files/page.html", "files/drawing.svg"]) {
        await page.goto(`${url}/${address}`);
        expect(await page.locator("pre").innerText()).toContain(script);
      }
      expect(await page.evaluate("[localStorage.ran, document.querySelector('.file-picture').naturalWidth]")).toEqual([
        undefined,
        9,
      ]);
      await page.goto(`${url}/files/growing.log`);
      await page.getByRole("link", { name: "Follow" }).click();
      await page.getByText("Stop following").waitFor();
      appendFileSync(join(path, "growing.log"), "the newest line\n");
      const [line, box] = [
        await page.getByText("the newest line").boundingBox(),
        await page.locator(".source").boundingBox(),
      ];
      expect(line?.y).toBeWithin(box?.y ?? 0, (box?.y ?? 0) + (box?.height ?? 0));
    });
  });
});
