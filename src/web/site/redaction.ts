import { homedir } from "node:os";
import { sha256 } from "../../platform/hash.ts";
import { takenKeys } from "../../platform/keys.ts";
import type { Settings } from "../../platform/settings.ts";
import { findSecret, maskSecrets } from "../../store/secrets.ts";
import { holders } from "../tokens.ts";

const PATH = "[local path]";
const SECRET = "[secret removed]";
const TAIL = String.raw`(?:[^\s"'\`<>()\[\]“”‘’]*[^\s"'\`<>()\[\]“”‘’.,;:?!])?`;
/** From the root with a folder in it, from the user's home, or from a drive. A web address and `a/b/c` are none. */
const ANY_PATH = String.raw`(?<=^|[\s"'\`(\[=,;:>“‘])(?:file://|~/|[A-Z]:\\(?=\w{2})|/[\p{L}\d_.@+-]+/)`;
/** Shorter ones are stand-ins such as "EMPTY". */
const SHORTEST_KEY = 12;

/** Takes out of plain data what must not be published: paths on this machine, the pages' tokens, keys and other secrets. */
export class Redaction {
  private readonly paths: RegExp;
  private readonly tokens: Set<string>;
  private readonly keys: string[];

  constructor(private readonly settings: Settings) {
    const known = [settings.home, settings.cache, homedir()].filter((path) => path.length > 1);
    const starts = [...known.map((path) => String.raw`(?<![\w.])${RegExp.escape(path)}(?![\w-])`), ANY_PATH];
    this.paths = new RegExp(`(?:${starts.join("|")})${TAIL}`.replaceAll("\\`", "`"), "gu");
    this.tokens = new Set(holders(settings.home).map(({ hash }) => hash));
    this.keys = [settings.apiKey, process.env.HF_TOKEN, ...Object.values(takenKeys)].flatMap((key) =>
      key && key.length >= SHORTEST_KEY ? key : [],
    );
  }

  /** The same object if nothing had to go. */
  async of<T>(value: T): Promise<T> {
    const texts = new Map<string, string>();
    JSON.stringify(value, (_, inner) => {
      if (typeof inner === "string" && !texts.has(inner)) texts.set(inner, this.clean(inner));
      return inner;
    });
    const { apiKey } = this.settings;
    // The scanner is slow to start, so it reads each text alone only if all together hold something.
    if (await findSecret([...texts.values()].join("\n"), "text.txt", apiKey))
      for (const [text, cleaned] of texts) texts.set(text, await maskSecrets(cleaned, apiKey));
    if ([...texts].every(([text, cleaned]) => text === cleaned)) return value;
    return JSON.parse(JSON.stringify(value, (_, inner) => (typeof inner === "string" ? texts.get(inner) : inner)));
  }

  private clean(text: string): string {
    return this.keys
      .reduce((rest, key) => rest.replaceAll(key, SECRET), text)
      .replace(/[\w-]{32,}/g, (word) => (this.tokens.has(sha256(word)) ? SECRET : word))
      .replace(this.paths, PATH);
  }
}

/** Up to where it begins to quote what a method raised, which may hold values of the data. */
export function withoutOutput(text: string): string {
  return text.replace(/(\((?:error|invalid-output|time|memory|crash)\)|\b\w+(?:Error|Exception)): .*/s, "$1.");
}

/** The first line of an error, with no output and none of the lab's servers. */
export function gistOf(error: string): string {
  const [first = ""] = withoutOutput(error).trim().split("\n");
  return first.replace(/\b[a-z][a-z+]*:\/\/\S*[^\s.,;:)]/gi, "[address]");
}
