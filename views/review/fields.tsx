import { type Child, createContext, useContext } from "hono/jsx";
import type { Filled } from "../../src/web/people/forms.tsx";
import { useSurroundings } from "../layout.tsx";
import { Advice, Field, Notice } from "../parts.tsx";

const State = createContext<Filled>({ typed: {} });
export const FormState = State.Provider;

export function useFilled(): Filled {
  return useContext(State);
}

export interface Option {
  value: string;
  label: Child;
}

function useField(name: string) {
  const { typed, refused } = useFilled();
  const problem = refused?.problems[name];
  const marks = problem ? { "aria-invalid": "true", "aria-describedby": `problem-${name}` } : {};
  return { value: typed[name] ?? "", marks };
}

export function FieldProblem({ name }: { name: string }) {
  const problem = useFilled().refused?.problems[name];
  return problem ? (
    <p class="rv-problem" id={`problem-${name}`}>
      {problem}
    </p>
  ) : null;
}

/** At the top of a form that came back. */
export function Refusal() {
  const { refused } = useFilled();
  if (!refused) return null;
  const marked = Object.keys(refused.problems).length > 0;
  return (
    <div class="rv-refusal" tabindex={-1} autofocus>
      <Notice tone="bad" title={refused.error}>
        <p>
          {marked && "See the marks below. "}
          <Advice text={refused.remedy} />
        </p>
      </Notice>
    </div>
  );
}

interface Labelled {
  name: string;
  label: string;
  hint?: Child;
}

export function Words({ name, label, hint, rows = 3, most }: Labelled & { rows?: number; most?: number }) {
  const { value, marks } = useField(name);
  // A parser drops one line break after the tag.
  return (
    <div>
      <Field label={label} hint={hint}>
        <textarea name={name} rows={rows} maxlength={most} placeholder=" " {...marks}>
          {`\n${value}`}
        </textarea>
      </Field>
      <FieldProblem name={name} />
    </div>
  );
}

export function Line({ name, label, hint }: Labelled) {
  const { value, marks } = useField(name);
  return (
    <div>
      <Field label={label} hint={hint}>
        <input name={name} value={value} autocomplete={name === "by" ? "name" : "off"} {...marks} />
      </Field>
      <FieldProblem name={name} />
    </div>
  );
}

/** A value that is no longer among the choices stays there, to be refused by name. */
export function Choice({ name, label, hint, none, values }: Labelled & { none: string; values: readonly string[] }) {
  const { value, marks } = useField(name);
  return (
    <div>
      <Field label={label} hint={hint}>
        <select name={name} {...marks}>
          <option value="">{none}</option>
          {[...new Set([...values, value])].filter(Boolean).map((one) => (
            <option value={one} selected={one === value}>
              {one}
            </option>
          ))}
        </select>
      </Field>
      <FieldProblem name={name} />
    </div>
  );
}

export function Scale({ name, label, hint, options }: Labelled & { options: Option[] }) {
  const { value, marks } = useField(name);
  return (
    <fieldset class="rv-question" {...marks}>
      <legend>{label}</legend>
      {hint && <small>{hint}</small>}
      <div class="rv-scale">
        {options.map((option) => (
          <label>
            <input type="radio" name={name} value={option.value} checked={option.value === value} />
            {option.label}
          </label>
        ))}
      </div>
      <FieldProblem name={name} />
    </fieldset>
  );
}

export function Tick({ name, children }: { name: string; children: Child }) {
  const { value, marks } = useField(name);
  return (
    <div>
      <label class="rv-tick">
        <input type="checkbox" name={name} value="yes" checked={value === "yes"} {...marks} /> <span>{children}</span>
      </label>
      <FieldProblem name={name} />
    </div>
  );
}

export function Signature() {
  const { person } = useSurroundings();
  if (!person) return <Line name="by" label="Your name" hint="The paper prints it. Your token has none of its own." />;
  return (
    <p class="muted">
      The paper prints your name, <strong>{person}</strong>.
    </p>
  );
}
