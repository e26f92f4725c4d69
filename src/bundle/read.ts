import { createHash } from "node:crypto";
import { closeSync, futimesSync, openSync, symlinkSync, writeFileSync } from "node:fs";
import { addAbortSignal, type Readable } from "node:stream";
import { extract, type Header } from "tar-stream";
import type { Context } from "../platform/context.ts";
import { BadInput, Failure, messageOf } from "../platform/errors.ts";
import { sha256 } from "../platform/hash.ts";
import {
  BadBundle,
  bytesOf,
  CHECKSUM_FILE,
  type File,
  MANIFEST_FILE,
  type Manifest,
  memberName,
  parseManifest,
  quoted,
} from "./manifest.ts";
import { meter } from "./meter.ts";
import { withFolder } from "./stage.ts";

const MAX_MANIFEST_BYTES = 100e6;
const BLOCK_BYTES = 512;
const CUT_SHORT = "it is cut short";

interface Member extends AsyncIterable<unknown> {
  header: Header;
  offset: number;
}

/** Where a member is written. Undefined: it is only checked. */
export type Destination = (member: string) => string | undefined;

export interface Archive {
  manifest: Manifest;
  /** The hash of the manifest, and so of everything. */
  fingerprint: string;
  /** Reads to the end, and returns only if the members are exactly those that the manifest lists. */
  unpack(destination: Destination): Promise<void>;
}

/** Reads a bundle once, from start to end, so `input` may be a pipe. */
export async function withArchive<T>(ctx: Context, input: Readable, use: (archive: Archive) => Promise<T>): Promise<T> {
  const tar = extract();
  const members: AsyncIterator<Member> = tar[Symbol.asyncIterator]();
  let length = 0;
  addAbortSignal(ctx.signal, input).on("error", (error) => tar.destroy(error));
  input.pipe(tar as unknown as NodeJS.WritableStream);
  input.on("data", (chunk: Buffer) => {
    length += chunk.length;
  });
  const next = async (): Promise<Member | undefined> => (await members.next().catch(refuse)).value;
  const refuse = (error: unknown): never => {
    ctx.signal.throwIfAborted();
    if (error instanceof Failure || isOfSystem(error)) throw error;
    throw new BadBundle(/header/i.test(messageOf(error)) ? "it is damaged" : CUT_SHORT);
  };
  try {
    const first = await members.next().catch((error) => (isOfSystem(error) ? refuse(error) : undefined));
    if (first?.value?.header.name !== MANIFEST_FILE) throw notABundle();
    const text = await contentOf(first.value).catch(refuse);
    const manifest = parseManifest(text.toString());
    const [fingerprint, second] = [sha256(text), await next()];
    if (!second) throw new BadBundle(CUT_SHORT);
    if (second.header.name !== CHECKSUM_FILE || !`${await contentOf(second).catch(refuse)}`.startsWith(fingerprint)) {
      throw new BadBundle("its manifest is damaged");
    }
    const unpack = async (destination: Destination): Promise<void> => {
      const last = (await unpackAll(ctx, manifest, next, refuse, destination)) ?? second;
      // An archive ends with two empty blocks.
      if (length < last.offset + last.header.size + 3 * BLOCK_BYTES) throw new BadBundle(CUT_SHORT);
    };
    return await use({ manifest, fingerprint, unpack });
  } finally {
    input.destroy();
    tar.destroy();
  }
}

const isOfSystem = (error: unknown): boolean => error instanceof Error && "syscall" in error;

function notABundle(): BadInput {
  return new BadInput(
    `That is not a bundle: it does not start with ${MANIFEST_FILE}.`,
    "Give the tar that `research bundle create` wrote. If you compressed it, pipe it in: `zcat FILE | research bundle import -`.",
  );
}

async function contentOf(member: Member): Promise<Buffer> {
  const { type, size } = member.header;
  if (type !== "file" || size > MAX_MANIFEST_BYTES) throw new BadBundle("its manifest is damaged");
  return Buffer.concat((await Array.fromAsync(member)) as Buffer[]);
}

/** Gives the last member. */
async function unpackAll(
  ctx: Context,
  { parts }: Manifest,
  next: () => Promise<Member | undefined>,
  refuse: (error: unknown) => never,
  destination: Destination,
): Promise<Member | undefined> {
  const advance = meter(ctx, "Checking the bundle", bytesOf(parts.flatMap(({ files }) => files)));
  const listed = new Map(
    parts.flatMap((part) => [...part.files, ...part.links].map((one) => [memberName(part, one.path), one] as const)),
  );
  const seen = new Set<string>();
  let last: Member | undefined;
  for (let member = await next(); member; member = await next()) {
    const { name, type, size, mode, linkname } = member.header;
    const one = listed.get(name);
    if (!one) throw new BadBundle(`it holds ${quoted(name)}, which its manifest does not list`);
    if (seen.has(name)) throw new BadBundle(`it holds ${quoted(name)} twice`);
    if (mode & 0o7000) throw new BadBundle(`${quoted(name)} has a setuid, setgid or sticky bit`);
    const agrees =
      "target" in one
        ? type === "symlink" && linkname === one.target && size === 0
        : type === "file" && size === one.bytes;
    if (!agrees) throw new BadBundle(`${quoted(name)} is not what its manifest lists (type ${type}, ${size} bytes)`);
    if (!("target" in one)) await copy(member, one, destination(name), advance).catch(refuse);
    seen.add(name);
    last = member;
  }
  const missing = listed.keys().find((name) => !seen.has(name));
  if (missing) throw new BadBundle(`it lacks ${quoted(missing)}, and may be cut short`);
  // Links come last, so that no file can be written through one.
  for (const part of parts) {
    for (const link of part.links) {
      const path = destination(memberName(part, link.path));
      if (path) symlinkSync(link.target, withFolder(path));
    }
  }
  return last;
}

async function copy(
  member: Member,
  file: File,
  path: string | undefined,
  advance: (bytes: number) => Promise<void>,
): Promise<void> {
  const hash = createHash("sha256");
  const handle = path === undefined ? undefined : openSync(withFolder(path), "wx", file.executable ? 0o777 : 0o666);
  try {
    for await (const chunk of member as AsyncIterable<Buffer>) {
      hash.update(chunk);
      if (handle !== undefined) writeFileSync(handle, chunk);
      await advance(chunk.length);
    }
    if (handle !== undefined) futimesSync(handle, new Date(), member.header.mtime);
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
  if (hash.digest("hex") !== file.sha256) throw new BadBundle(`${quoted(member.header.name)} does not have its hash`);
}
