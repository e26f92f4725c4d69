import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BadInput, Failure } from "../../platform/errors.ts";
import { UPLOAD_BYTES } from "../guards/size.ts";
import type { TaskOutcome, Work } from "../tasks.ts";

export const UPLOAD_LIMITS = { bytes: UPLOAD_BYTES, files: 500 };
export type UploadLimits = typeof UPLOAD_LIMITS;

/** At four bytes each, they fit in a file's name. */
const MOST_CHARACTERS = 60;

export interface Upload {
  file: File;
  path: string;
}

/** Readers go by a file's extension, and take titles from its name. Whatever could make a path of it is taken out. */
export function plainFileName(given: string): string {
  const last = given.normalize("NFC").split(/[/\\]/).at(-1) ?? "";
  const letters = [...last.replace(/[^\p{L}\p{N}\p{M}._ ()+,-]/gu, "_").replace(/ +/g, " ")];
  const kept = letters.length > MOST_CHARACTERS ? [...letters.slice(0, 45), ...letters.slice(-15)] : letters;
  return kept.join("").replace(/^[. ]+| +$/g, "") || "file";
}

export function requireFiles(files: File[], most: number): void {
  if (files.length === 0) throw new BadInput("No file was chosen.", "Go back, and choose one.");
  if (files.length > most)
    throw new BadInput(`That is ${files.length} files, and at most ${most} can be sent at once.`, "Send fewer.");
}

/**
 * A task's work, with the files in a folder that only this user can read, and that is removed however the work ends.
 * Its progress and failure name the files alone, as does any text that is passed through `named`.
 */
export function withUploads(
  files: File[],
  work: (uploads: Upload[], progress: Parameters<Work>[0], named: (text: string) => string) => Promise<TaskOutcome>,
): Work {
  return async ({ signal, onLine }) => {
    const folder = await mkdtemp(join(tmpdir(), "research-upload-"));
    const uploads = files.map((file, index) => ({ file, path: join(folder, String(index), plainFileName(file.name)) }));
    const named = (text: string) =>
      text
        .split(`${folder}/`)
        .map((part, index) => (index > 0 ? part.replace(/^\d+\//, "") : part))
        .join("");
    try {
      for (const { file, path } of uploads) {
        await mkdir(dirname(path));
        await Bun.write(path, file);
      }
      return await work(uploads, { signal, onLine: (line) => onLine(named(line)) }, named);
    } catch (cause) {
      if (!(cause instanceof Failure)) throw cause;
      throw new (cause instanceof BadInput ? BadInput : Failure)(named(cause.message), named(cause.remedy), { cause });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
}
