import type { Child } from "hono/jsx";
import type { Entry } from "../../src/web/people/timeline.ts";
import { Time } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";

export const findingUrl = (id: string, finding: string): string =>
  `${studyUrl(id, "findings")}#finding-${encodeURIComponent(finding)}`;

export function Item({
  entry,
  title,
  marks,
  children,
}: {
  entry: Entry;
  title: string;
  marks?: Child;
  children: Child;
}) {
  return (
    <li class={`rv-entry rv-${entry.kind}`}>
      <div class="row">
        <h3>{title}</h3>
        {marks}
        {"at" in entry && (
          <small>
            <Time at={entry.at} />
          </small>
        )}
      </div>
      {children}
    </li>
  );
}

export function Answer({ label, items }: { label: string; items: Child[] }) {
  const given = items.filter(Boolean);
  if (given.length === 0) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd class="stack tight">
        {given.map((item) => (
          <p>{item}</p>
        ))}
      </dd>
    </>
  );
}
