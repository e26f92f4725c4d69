import { studyUrl } from "../study-frame.tsx";

export function fileUrl(id: string, path: string, as: "files" | "raw" = "files"): string {
  return studyUrl(id, as, ...path.split("/"));
}

interface Props {
  label: string;
  lines: string[];
  /** Null where the numbers are not known. */
  firstLine: number | null;
  /** What the ids of its lines begin with. */
  anchor?: string;
  /** In a box of its own height, which starts scrolled to this end. */
  boxed?: "start" | "end";
}

export function Source({ label, lines, firstLine, anchor = "L", boxed }: Props) {
  const numbered = (text: string, index: number) => {
    const number = (firstLine ?? 0) + index;
    return (
      <span id={anchor + number}>
        <a href={`#${anchor}${number}`} tabindex={-1}>
          {number}
        </a>
        {`${text}\n`}
      </span>
    );
  };
  return (
    <section class={`source ${boxed ? `source-from-${boxed}` : ""}`} aria-label={label} tabindex={0}>
      <pre>{firstLine === null ? `\n${lines.join("\n")}` : lines.map(numbered)}</pre>
    </section>
  );
}

/** Where a page lies beneath its tab. */
export function Trail({ steps, here }: { steps: { label: string; href: string }[]; here: string }) {
  return (
    <h2 class="file-trail">
      {steps.map(({ label, href }) => (
        <>
          <a href={href}>{label}</a>
          <span aria-hidden="true"> / </span>
        </>
      ))}
      {here}
    </h2>
  );
}
