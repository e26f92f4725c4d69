import { closeSync, fstatSync } from "node:fs";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { bytesAt } from "../bytes.ts";
import { FILE_POLICY } from "../guards/headers.ts";
import { isTextFile } from "./excerpt.ts";

const CHUNK_BYTES = 256 * 1024;

/** Takes over the descriptor. No file gets a type that a browser would run or lay out. */
export function download(request: Request, descriptor: number, path: string): Response {
  let streamed = false;
  try {
    const { size, mtimeMs } = fstatSync(descriptor);
    const text = isTextFile(descriptor);
    const tag = `"${size}-${mtimeMs}"`;
    const headers = new Headers({
      "Content-Type": text ? "text/plain; charset=utf-8" : "application/octet-stream",
      "Content-Disposition": `${text ? "inline" : "attachment"}; ${nameFields(basename(path))}`,
      "Content-Security-Policy": FILE_POLICY,
      "Accept-Ranges": "bytes",
      ETag: tag,
    });
    const unchanged = (request.headers.get("if-range") ?? tag) === tag;
    const range = unchanged ? rangeOf(request.headers.get("range") ?? "", size) : undefined;
    const [start, end] = range ?? [0, size];
    if (range && start >= end) {
      headers.set("Content-Range", `bytes */${size}`);
      return new Response(null, { status: 416, headers });
    }
    if (range) headers.set("Content-Range", `bytes ${start}-${end - 1}/${size}`);
    headers.set("Content-Length", String(end - start));
    const init = { status: range ? 206 : 200, headers };
    if (request.method === "HEAD") return new Response(null, init);
    if (end - start <= CHUNK_BYTES) return new Response(bytesAt(descriptor, start, end - start), init);
    streamed = true;
    return new Response(streamOf(descriptor, start, end, request.signal), init);
  } finally {
    if (!streamed) closeSync(descriptor);
  }
}

/** One range, with its end exclusive. Any other kind is ignored, as RFC 9110 allows. */
function rangeOf(header: string, size: number): [number, number] | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(header) ?? [];
  if (!first) return last ? [Math.max(0, size - Number(last)), size] : undefined;
  if (last && Number(last) < Number(first)) return undefined;
  return [Number(first), last ? Math.min(size, Number(last) + 1) : size];
}

function nameFields(name: string): string {
  const encoded = encodeURIComponent(name.toWellFormed()).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return `filename="${name.replace(/[^\w. -]/g, "_")}"; filename*=UTF-8''${encoded}`;
}

function streamOf(descriptor: number, start: number, end: number, gone: AbortSignal): ReadableStream<Uint8Array> {
  let [at, open] = [start, true];
  const close = () => {
    if (open) closeSync(descriptor);
    open = false;
  };
  if (gone.aborted) close();
  gone.addEventListener("abort", close);
  return new ReadableStream({
    async pull(stream) {
      await setImmediate();
      if (!open) return;
      try {
        const chunk = bytesAt(descriptor, at, Math.min(CHUNK_BYTES, end - at));
        if (chunk.length === 0) throw new Error("The file was cut short while it was being sent");
        at += chunk.length;
        stream.enqueue(chunk);
      } catch (error) {
        close();
        throw error;
      }
      if (at < end) return;
      close();
      stream.close();
    },
    cancel: close,
  });
}
