import type { StartForm } from "../src/web/routes/start.tsx";
import { Page } from "./layout.tsx";
import { Field, Heading, Notice } from "./parts.tsx";
import { studyUrl } from "./study-frame.tsx";

const GATES = { proposal: "the proposal", plan: "the plan", paper: "the paper" };

export function StartPage({ wanted, protocols, datasets, models, usualModel }: StartForm) {
  const earlier = wanted["follow-up"];
  const detailed = wanted.protocol || wanted.model || wanted.count || wanted.hours || wanted.seeds;
  return (
    <Page title="New study">
      <form class="stack narrow" method="post" action="/start">
        <Heading title="New study" />
        {earlier ? (
          <Notice>
            <input type="hidden" name="follow-up" value={earlier} />
            <p>
              It takes up the first question that <a href={studyUrl(earlier)}>{earlier}</a> left open.
            </p>
          </Notice>
        ) : (
          <Field label="Topic" hint="In your own words. Left empty, the lab's next seed direction is taken.">
            <textarea
              name="topic"
              class="serif large"
              rows={3}
              maxlength={1000}
              autofocus
              placeholder="Does oversampling hurt probability calibration on imbalanced data?"
            >
              {wanted.topic}
            </textarea>
          </Field>
        )}
        <Field
          label="Data"
          hint={
            <>
              You can <a href="/data">add your own</a>.
            </>
          }
        >
          <select name="data" multiple={wanted.data.length > 1}>
            <option value="">{earlier ? "That study's data" : "The protocol's built-in data sets"}</option>
            {datasets.map(({ group, names }) => (
              <optgroup label={group}>
                {names.map((name) => (
                  <option selected={wanted.data.includes(name)}>{name}</option>
                ))}
              </optgroup>
            ))}
          </select>
        </Field>
        <fieldset>
          <legend>Wait for my approval of</legend>
          <div class="row">
            {Object.entries(GATES).map(([gate, label]) => (
              <label class="choice">
                <input type="checkbox" name="gate" value={gate} checked={wanted.gate.includes(gate)} /> {label}
              </label>
            ))}
          </div>
        </fieldset>
        <details open={Boolean(detailed)}>
          <summary>More choices</summary>
          <div class="columns">
            {!earlier && (
              <Field label="Protocol">
                <select name="protocol">
                  <option value="">The one that fits the topic</option>
                  {protocols.map(({ name, label }) => (
                    <option value={name} selected={name === wanted.protocol}>
                      {label}
                    </option>
                  ))}
                </select>
              </Field>
            )}
            <Field label="Model">
              <select name="model">
                <option value="">{usualModel ?? "The best that fits this machine"}</option>
                {models.map((name) => (
                  <option selected={name === wanted.model}>{name}</option>
                ))}
              </select>
            </Field>
            <Field label="Studies" hint="Each tests another hypothesis.">
              <input type="number" name="count" min={1} max={100} placeholder="1" value={wanted.count} />
            </Field>
            <Field label="Hours" hint="For all of them together.">
              <input type="number" name="hours" min={0.01} step="any" placeholder="No limit" value={wanted.hours} />
            </Field>
            <Field label="Seeds">
              <input type="number" name="seeds" min={2} placeholder="As the pilot finds" value={wanted.seeds} />
            </Field>
          </div>
        </details>
        <p class="row">
          <button type="submit" class="primary">
            Start
          </button>
          <button type="submit" name="dry-run" value="yes">
            Show how it is read
          </button>
        </p>
      </form>
    </Page>
  );
}
