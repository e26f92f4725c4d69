import { formatDuration } from "../../src/platform/units.ts";
import { useLink } from "../parts.tsx";

/** Trials and model calls often take less than a second. */
export function seconds(value: number): string {
  return value < 1 ? `${Math.round(value * 1000)} ms` : value < 10 ? `${value.toFixed(1)} s` : formatDuration(value);
}

interface Props {
  /** In the query. */
  name: string;
  label: string;
  chosen: string;
  choices: { value: string; label: string }[];
}

/** A menu of links, which unlike a form can be drawn again while it is open. */
export function Filter({ name, label, chosen, choices }: Props) {
  const link = useLink();
  const all = [{ value: "", label: "all" }, ...choices];
  return (
    <details id={`filter-${name}`} name="filter" class={`filter ${chosen ? "filter-set" : ""}`}>
      <summary class="button">
        <span class="muted">{label}</span>
        <span>{all.find(({ value }) => value === chosen)?.label ?? chosen}</span>
      </summary>
      <div>
        {all.map((choice) => (
          <a
            href={link({ [name]: choice.value, page: "" })}
            aria-current={choice.value === chosen ? "true" : undefined}
          >
            {choice.label}
          </a>
        ))}
      </div>
    </details>
  );
}
