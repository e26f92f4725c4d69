import { describe, expect } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { withArchive } from "../../src/bundle/read.ts";
import { contentsOf } from "../../src/bundle/source.ts";
import { writeArchive } from "../../src/bundle/write.ts";
import { inPackOrder, packOf } from "../../src/engine/gc/pack.ts";
import { writeAtomic } from "../../src/platform/files.ts";
import { unpackZip, writeZip } from "../../src/stages/exchange/archive.ts";
import { openEnvelope, readAttestation } from "../../src/stages/exchange/attestation.ts";
import { hunksOf } from "../../src/web/files/diff.ts";
import { bytesToUnpack } from "../../src/web/files/object-size.ts";
import { snapshot } from "../bundle/support.ts";
import { disagreeing } from "../people/said.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { folderOf } from "../support/data-files.ts";
import { cutUp, damaged, holds, mutated, readOrRefused, textFrom } from "./support.ts";

const ctx = testContext();
const scratch = temporaryFolder();
const step = textFrom([..."a .'\"*%é中", "long".repeat(12)], 4).map((rest) => `x${rest}`);
const files = fc
  .array(fc.tuple(fc.array(step, { minLength: 1, maxLength: 3 }), fc.uint8Array({ maxLength: 1100, size: "max" })), {
    maxLength: 4,
  })
  .map((all) => new Map(all.map(([steps, bytes], at) => [`${at}/${steps.join("/")}`, Buffer.from(bytes)])));
const SAMPLE = new Map([
  ["a/one.txt", Buffer.from("The first. ".repeat(9))],
  ["two", Buffer.from("second")],
]);

async function zipOf(all: Map<string, Buffer>): Promise<Buffer> {
  await writeZip(join(scratch, "made.zip"), all, ctx.signal);
  return readFileSync(join(scratch, "made.zip"));
}

async function unzipped(bytes: Buffer): Promise<string[]> {
  const folder = temporaryFolder();
  writeFileSync(join(scratch, "given.zip"), bytes);
  await unpackZip(join(scratch, "given.zip"), folder, ctx.signal);
  return snapshot(folder);
}

async function tarOf(all: Map<string, Buffer>): Promise<Buffer> {
  const head = {
    version: 1 as const,
    created: "2030-01-01T00:00:00.000Z",
    program: { version: "0", resources: "" },
    protocols: [],
  };
  const part = { kind: "layer" as const, name: "l", root: "cache/layers/l", licences: [] };
  await writeArchive(ctx, join(scratch, "made.tar"), head, [
    { ...part, ...contentsOf(folderOf(all), { keepLinks: true }) },
  ]);
  return readFileSync(join(scratch, "made.tar"));
}

async function untarred(chunks: Uint8Array[]): Promise<string[]> {
  const folder = temporaryFolder();
  const place = (member: string) => join(folder, member.replace("cache/layers/l", ""));
  await withArchive(ctx, Readable.from(chunks), ({ unpack }) => unpack(place));
  return snapshot(folder);
}

const [zip, tar, whole] = [await zipOf(SAMPLE), await tarOf(SAMPLE), snapshot(folderOf(SAMPLE))];

describe("a crate", () => {
  holds(
    "gives back its files",
    files,
    async (all) => {
      expect(await unzipped(await zipOf(all))).toEqual(snapshot(folderOf(all)));
    },
    { runs: 8 },
  );

  // A zip does not guard its names or its count of files. The crate's manifest does.
  holds("that is damaged is refused, or gives no content that it did not hold", damaged(zip), async (bytes) => {
    const hashes = (listing: string[]) => listing.flatMap((line) => / (\w{64})$/s.exec(line)?.[1] ?? []);
    expect(hashes(whole)).toEqual(expect.arrayContaining(hashes((await readOrRefused(() => unzipped(bytes))) ?? [])));
  });
});

describe("a bundle", () => {
  const places = fc.array(fc.noBias(fc.nat()));

  holds(
    "gives back its files, however its bytes arrive",
    fc.tuple(files, places),
    async ([all, cuts]) => {
      expect(await untarred(cutUp(await tarOf(all), cuts))).toEqual(snapshot(folderOf(all)));
    },
    { runs: 8 },
  );

  holds("that is damaged is refused, or gives the same files", damaged(tar), async (bytes) => {
    expect((await readOrRefused(() => untarred([bytes]))) ?? whole).toEqual(whole);
  });
});

const envelope = disagreeing("study", "a".repeat(64));
const statement = Buffer.from(envelope.payload, "base64").toString();

holds(
  "an attestation that was changed is refused, or says the same",
  fc.oneof(
    mutated([JSON.stringify(envelope)]),
    mutated([statement], ["true", "8"]).map((text) =>
      JSON.stringify({ ...envelope, payload: Buffer.from(text).toBase64() }),
    ),
  ),
  async (text) => {
    writeFileSync(join(scratch, "attestation.json"), text);
    const read = await readOrRefused(() => readAttestation(join(scratch, "attestation.json")));
    if (read) expect(read.attested).toEqual(openEnvelope(envelope, "it"));
  },
);

const line = fc.oneof(
  textFrom([..."ab\0é"], 3),
  fc.nat(400).map((count) => `${count} `.repeat(count)),
);
const versions = fc
  .tuple(
    fc.array(line, { maxLength: 30, size: "max" }),
    fc.array(fc.tuple(fc.nat(30), fc.nat(2), fc.array(line, { maxLength: 2 }))),
  )
  .map(([first, edits]) => {
    const all = [first];
    for (const [at, gone, added] of edits) all.push((all.at(-1) ?? []).toSpliced(at, gone, ...added));
    return all;
  });

holds(
  "git reads each version of a file from our pack, and we read a bound on its size",
  versions,
  (all) => {
    const gitdir = folderOf([
      ["HEAD", "ref: refs/heads/main\n"],
      ["refs/heads/.keep", ""],
      ["objects/pack/.keep", ""],
    ]);
    const blobs = new Map<string, Buffer>();
    for (const content of all.map((lines) => Buffer.from(lines.join("\n")))) {
      const object = Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]);
      const oid = Bun.SHA1.hash(object, "hex");
      writeAtomic(join(scratch, oid.slice(0, 2), oid.slice(2)), deflateSync(object));
      blobs.set(oid, content);
    }
    const git = (args: string[], stdin: Buffer) => Bun.spawnSync(["git", "--git-dir", gitdir, ...args], { stdin });
    const pack = packOf(inPackOrder([...blobs.keys()].map((oid) => join(scratch, oid.slice(0, 2), oid.slice(2)))));
    expect(git(["index-pack", "--strict", "--stdin"], pack).stderr.toString()).toBe("");
    const printed = git(["cat-file", "--batch"], Buffer.from([...blobs.keys()].join("\n"))).stdout.toString();
    expect(printed).toBe([...blobs].map(([oid, content]) => `${oid} blob ${content.length}\n${content}\n`).join(""));
    const largest = Math.max(...blobs.values().map(({ length }) => length));
    for (const [oid, { length }] of blobs) expect(bytesToUnpack(gitdir, oid)).toBeWithin(length, largest + 1);
  },
  { runs: 8 },
);

holds("a diff leads from one version to the other", versions, (all) => {
  const [old = [], now = []] = [all[0], all.at(-1)];
  const lines = hunksOf(old, now).flat();
  const patched = old.filter((_, at) => !lines.some(({ before, after }) => before === at + 1 && after === null));
  for (const { before, after, text } of lines) if (before === null) patched.splice((after ?? 0) - 1, 0, text);
  expect(patched).toEqual(now);
});
