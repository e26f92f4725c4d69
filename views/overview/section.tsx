import type { Child } from "hono/jsx";
import { slug } from "../../src/store/journal.ts";

/** Its id keeps it in place while others come and go around it. */
export function Section({
  title,
  more,
  children,
}: {
  title: string;
  more?: [href: string, label: string];
  children: Child;
}) {
  return (
    <section class="card ov-section" id={`ov-${slug(title).toLowerCase()}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {more && <a href={more[0]}>{more[1]}</a>}
      </header>
      {children}
    </section>
  );
}
