import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { type Header, pack } from "tar-stream";
import { importBundle } from "../../src/bundle/import.ts";
import { withArchive } from "../../src/bundle/read.ts";
import { contentsOf, type Source } from "../../src/bundle/source.ts";
import { writeArchive } from "../../src/bundle/write.ts";
import { Failure, Interrupted } from "../../src/platform/errors.ts";
import { sha256 } from "../../src/platform/hash.ts";
import { temporaryFolder } from "../support/context.ts";
import { emptyMachine, OPTIONS, snapshot, write } from "./support.ts";

type Member = Partial<Header> & { name: string; text?: string };

const HEAD = {
  version: 1 as const,
  created: "2030-01-01T00:00:00.000Z",
  program: { version: "0", resources: "" },
  protocols: [],
};
const file = (path: string) => ({ path, bytes: 4, sha256: sha256("text") });
const part = (changes: object = {}) => {
  return { kind: "model", name: "m", root: "cache/models/m", licences: [], files: [file("a")], links: [], ...changes };
};
const layer = (links: object[], files: object[] = []) => part({ kind: "layer", root: "cache/layers/l", links, files });
const GOOD = { name: "cache/models/m/a", text: "text" };

async function forge(parts: object[], members: Member[], head: object = {}): Promise<Buffer> {
  const tar = pack();
  const manifest = JSON.stringify({ ...HEAD, parts, ...head });
  tar.entry({ name: "manifest.json" }, manifest);
  tar.entry({ name: "manifest.sha256" }, `${sha256(manifest)}  manifest.json\n`);
  for (const { text, ...header } of members) text === undefined ? tar.entry(header) : tar.entry(header, text);
  tar.finalize();
  return Buffer.concat((await Array.fromAsync(tar)) as Buffer[]);
}

/** Its message. Nothing may have changed, in the home, in the cache or beside them. */
async function refusal(bytes: Uint8Array): Promise<string> {
  const ctx = emptyMachine();
  write(ctx.root, { "home/config.toml": "cores = 1\n", "cache/models/other/a": "mine" });
  const before = snapshot(ctx.root);
  const error = await importBundle(ctx, Readable.from([bytes]), OPTIONS).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Failure);
  expect(snapshot(ctx.root)).toEqual(before);
  return error.message;
}

test("the archive that the refused ones are made from is installed", async () => {
  const ctx = emptyMachine();
  await importBundle(ctx, Readable.from([await forge([part()], [GOOD])]), OPTIONS);
  expect(readFileSync(join(ctx.root, GOOD.name), "utf8")).toBe("text");
});

test.each<[string, Member[], RegExp]>([
  ["a member that climbs", [GOOD, { name: "../escaped", text: "text" }], /does not list/],
  ["an absolute member", [GOOD, { name: join(temporaryFolder(), "escaped"), text: "text" }], /does not list/],
  ["an unlisted member", [GOOD, { name: "home/config.toml", text: "text" }], /does not list/],
  ["a duplicate", [GOOD, GOOD], /twice/],
  ["a missing member", [], /lacks "cache\/models\/m\/a"/],
  ["other content", [{ ...GOOD, text: "TEXT" }], /does not have its hash/],
  ["another size", [{ ...GOOD, text: "longer" }], /not what its manifest lists/],
  ["a setuid bit", [{ ...GOOD, mode: 0o4755 }], /setuid/],
  ["a symbolic link for a file", [{ name: GOOD.name, type: "symlink", linkname: "../other/a" }], /type symlink/],
  ["a hard link", [{ name: GOOD.name, type: "link", linkname: "cache/models/other/a" }], /type link/],
  ["a device", [{ name: GOOD.name, type: "character-device" }], /type character-device/],
  ["a pipe", [{ name: GOOD.name, type: "fifo" }], /type fifo/],
])("an archive with %s is refused whole", async (_what, members, message) => {
  expect(await refusal(await forge([part()], members))).toMatch(message);
});

test.each<[string, object[], RegExp]>([
  ["a path that climbs", [part({ files: [file("../../../escaped")] })], /not a path that it may hold/],
  ["an absolute path", [part({ files: [file("/escaped")] })], /not a path that it may hold/],
  ["a root that climbs", [part({ root: "cache/models/.." })], /cannot lie in/],
  ["the home's keys", [part({ kind: "protocol", root: "home/keys" })], /cannot lie in/],
  ["the settings", [part({ kind: "program", root: "", files: [file("home/config.toml")] })], /not a path/],
  ["a file twice", [part(), part()], /lists .* twice/],
  ["a link that leaves", [layer([{ path: "a/up", target: "../../other" }])], /may not lead to/],
  ["an absolute link", [layer([{ path: "up", target: temporaryFolder() }])], /may not lead to/],
  [
    "links that leave together",
    [
      layer([
        { path: "here", target: "." },
        { path: "up", target: "here/.." },
      ]),
    ],
    /may not lead to/,
  ],
  ["a file under a link", [layer([{ path: "link", target: "a" }], [file("link/b")])], /write through/],
  ["a link in a model", [part({ links: [{ path: "b", target: "a" }] })], /may not lead to/],
  ["an unknown kind", [part({ kind: "keys" })], /not valid at parts.0.kind/],
])("a manifest that lists %s is refused", async (_what, parts, message) => {
  expect(await refusal(await forge(parts, [GOOD]))).toMatch(message);
});

test("a link must lead where the manifest says", async () => {
  const member = { name: "cache/layers/l/b", type: "symlink", linkname: "../../.." } as const;
  expect(await refusal(await forge([layer([{ path: "b", target: "a" }])], [member]))).toMatch(/not what its manifest/);
});

test("a newer format, another fingerprint, and what is no bundle, are each named", async () => {
  const good = await forge([part()], [GOOD]);
  expect(await refusal(await forge([], [], { version: 2 }))).toMatch(/it has format 2/);
  for (const bytes of [Buffer.alloc(0), Buffer.from("words ".repeat(500)), Bun.gzipSync(new Uint8Array(good))]) {
    expect(await refusal(bytes)).toMatch(/not a bundle/);
  }
  const other = importBundle(emptyMachine(), Readable.from([good]), { ...OPTIONS, expect: "0".repeat(16) });
  await expect(other).rejects.toThrow(/its fingerprint is/);
});

test("an archive is refused wherever it is cut, and whichever of its words is damaged", async () => {
  const good = await forge([part()], [GOOD]);
  for (let length = 512; length < good.length; length += 128) {
    expect(await refusal(good.subarray(0, length))).toMatch(/cut short/);
  }
  for (const word of ['"m"', "2030", "  manifest.json\n", GOOD.name, "text\0"]) {
    const damaged = Buffer.from(good);
    const at = good.indexOf(word) + (word.startsWith(" ") ? -1 : 1);
    damaged.writeUInt8(good.readUInt8(at) ^ 1, at);
    expect(await refusal(damaged)).toMatch(/damaged|hash/);
  }
});

test("an import that is interrupted while it waits for a pipe leaves nothing", async () => {
  const [stop, ctx] = [new AbortController(), emptyMachine()];
  const pipe = new Readable({ read: () => {} });
  pipe.push((await forge([part()], [GOOD])).subarray(0, -1534));
  const importing = importBundle({ ...ctx, signal: stop.signal }, pipe, OPTIONS).catch((error) => error);
  while (!snapshot(ctx.root).some((path) => path.includes(GOOD.name))) await Bun.sleep(5);
  stop.abort(new Interrupted());
  expect(await importing).toBeInstanceOf(Interrupted);
  expect(snapshot(ctx.root)).toEqual([]);
});

test("a bundle that would not fit is refused before it is read", async () => {
  const huge = part({ files: [{ ...file("a"), bytes: 2 ** 52 }] });
  expect(await refusal(await forge([huge], []))).toMatch(/not enough disk space/);
});

function sourceIn(folder: string): Source {
  const contents = contentsOf(folder, { keepLinks: true });
  return { kind: "layer", name: "l", root: "cache/layers/l", licences: [], ...contents };
}

test("long and foreign names, links and times reach both tar and the import", async () => {
  const [from, outside, byTar, byUs] = [temporaryFolder(), temporaryFolder(), temporaryFolder(), temporaryFolder()];
  write(from, { [`${"long/".repeat(60)}é 数据.py`]: "deep", empty: "", "lib/big": "0123456789".repeat(200_000) });
  write(outside, { blob: "followed" });
  symlinkSync("lib/big", join(from, "inner"));
  symlinkSync(join(outside, "blob"), join(from, "outer"));
  utimesSync(join(from, "empty"), 1e9, 1e9);
  const [ctx, path] = [emptyMachine(), join(outside, "lab.tar")];
  await writeArchive(ctx, path, HEAD, [sourceIn(from)]);

  expect(Bun.spawnSync(["tar", "-xf", path, "-C", byTar], { env: { LC_ALL: "C.UTF-8" } }).success).toBe(true);
  const input = Readable.from([readFileSync(path)]);
  await withArchive(ctx, input, ({ unpack }) => unpack((member) => join(byUs, member)));
  expect(snapshot(join(byUs, "cache"))).toEqual(snapshot(join(byTar, "cache")));
  const copy = join(byUs, "cache/layers/l");
  expect(readFileSync(join(copy, "long/".repeat(60), "é 数据.py"), "utf8")).toBe("deep");
  expect(readlinkSync(join(copy, "inner"))).toBe("lib/big");
  expect(snapshot(copy)).toContain(`outer ${sha256("followed")}`);
  expect(statSync(join(copy, "empty")).mtimeMs).toBe(1e12);
});

test("a file that changes while it is written leaves no bundle", async () => {
  const [from, to] = [temporaryFolder(), temporaryFolder()];
  write(from, { a: "first", b: "first" });
  const report = ({ label }: { label: string }) => label.startsWith("Writing") && write(from, { b: "later" });
  const writing = writeArchive({ ...emptyMachine(), report }, join(to, "lab.tar"), HEAD, [sourceIn(from)]);
  await expect(writing).rejects.toThrow(/b changed while/);
  expect(readdirSync(to)).toEqual([]);
});

test("the stage of a killed import is cleared away by the next", async () => {
  const ctx = emptyMachine();
  write(ctx.settings.cache, { ".bundle-killed/stage.lock": "", ".bundle-killed/cache/half": "…" });
  await importBundle(ctx, Readable.from([await forge([part()], [GOOD])]), OPTIONS);
  expect(existsSync(join(ctx.settings.cache, ".bundle-killed"))).toBe(false);
});
