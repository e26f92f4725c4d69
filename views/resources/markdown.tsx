import { type Child, jsx } from "hono/jsx";
import { OutsideLink } from "../parts.tsx";

const MOST_CHARACTERS = 200_000;
const MOST_DEPTH = 40;
const KEPT = new Set("p ul li blockquote pre code em strong del table thead tbody tr th td".split(" "));
/** A page has its own first heading. */
const HEADINGS: Record<string, string> = { h1: "h2", h2: "h3", h3: "h4", h4: "h4", h5: "h4", h6: "h4" };

interface Parsed {
  type: unknown;
  props: { children?: unknown; href?: string; alt?: string; start?: number };
}

/** Someone's Markdown. Only its structure is kept: its HTML stays text, and no image is loaded. */
export function Markdown({ text }: { text: string }) {
  if (text.length > MOST_CHARACTERS) return <pre>{text}</pre>;
  const tree = Bun.markdown.react(text, undefined, { noHtmlBlocks: true, noHtmlSpans: true });
  return <div class="res-prose">{rebuilt(tree, 0)}</div>;
}

function rebuilt(node: unknown, depth: number): Child {
  if (typeof node === "string") return node;
  if (Array.isArray(node)) return node.map((child) => rebuilt(child, depth));
  if (!node) return null;
  if (depth > MOST_DEPTH) return "…";
  const { type, props } = node as Parsed;
  const [tag, children] = [String(type), rebuilt(props.children, depth + 1)];
  if (tag === "a") return <OutsideLink url={props.href}>{children}</OutsideLink>;
  if (tag === "img") return props.alt ?? children;
  if (tag === "ol") return <ol start={props.start}>{children}</ol>;
  if (tag === "hr" || tag === "br") return jsx(tag, {});
  const kept = KEPT.has(tag) ? tag : HEADINGS[tag];
  return kept ? jsx(kept, {}, children as never) : children;
}
