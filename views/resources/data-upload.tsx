import type { DataForm } from "../../src/web/resources/data-upload.tsx";
import { Field, Heading } from "../parts.tsx";
import { FileField, ResourcePage } from "./frame.tsx";

const LISTS = {
  drop: "Columns to leave out",
  categories: "Columns whose numbers are only codes",
  text: "Columns of texts or questions",
  missing: "Values that mean missing",
};

export function DataUploadPage({ typed, protocols, bytes }: DataForm) {
  const lists = Object.keys(LISTS) as (keyof typeof LISTS)[];
  const detailed = [...lists, "sheet", "decimal", "no-header"] as const;
  const tick = (name: "replace" | "no-header", label: string) => (
    <label class="choice">
      <input type="checkbox" name={name} value="yes" checked={typed[name] !== ""} /> {label}
    </label>
  );
  return (
    <ResourcePage tab="data" title="Add a data set">
      <form class="stack res-form" method="post" action="/data/upload" enctype="multipart/form-data">
        <Heading title="Add a data set" />
        <FileField label="File" name="file" hint="CSV, TSV, JSON, JSONL, Parquet, xlsx, ARFF or text." bytes={bytes} />
        <div class="columns">
          <Field label="Name" hint="Letters, digits, hyphens and underscores.">
            <input name="name" value={typed.name} pattern="\w[\w\-]{0,39}" placeholder="After the file" />
          </Field>
          <Field label="Target" hint="The column to predict.">
            <input name="target" value={typed.target} placeholder="The last column" />
          </Field>
        </div>
        <Field label="Protocol" hint="It decides whether a column of numbers holds classes or amounts.">
          <select name="protocol">
            <option value="">Read it as what it seems to be</option>
            {protocols.map(({ name, label }) => (
              <option value={name} selected={name === typed.protocol}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        {tick("replace", "Replace a data set that has this name")}
        <details open={detailed.some((name) => typed[name])}>
          <summary>How to read it</summary>
          <div class="columns">
            {lists.map((name) => (
              <Field label={LISTS[name]} hint={`One to a line, as --${name}.`}>
                <textarea name={name} rows={2}>
                  {typed[name]}
                </textarea>
              </Field>
            ))}
            <Field label="Sheet of a workbook">
              <input name="sheet" value={typed.sheet} placeholder="Its name or number" />
            </Field>
            <Field label="Decimal mark">
              <select name="decimal">
                <option value="">As the file shows</option>
                {["point", "comma"].map((mark) => (
                  <option selected={mark === typed.decimal}>{mark}</option>
                ))}
              </select>
            </Field>
            {tick("no-header", "The first row holds values, not names")}
          </div>
        </details>
        <p>
          <button type="submit" class="primary">
            Upload
          </button>
        </p>
      </form>
    </ResourcePage>
  );
}
