import type { Mode } from "../../src/evidence/finding.ts";
import { capitalised } from "../../src/evidence/words.ts";
import { MENDED_AT } from "../../src/stages/people/form.ts";
import { FAULTS, SCORES } from "../../src/stages/people/guidance.ts";
import { modeInWords } from "../../src/stages/people/said.ts";
import { Choice, Scale, Tick, Words } from "./fields.tsx";

export const NO_OR_YES = [
  { value: "no", label: "No" },
  { value: "yes", label: "Yes" },
];

export function steps(name: keyof typeof SCORES) {
  return SCORES[name].scale.split(/, (?=\d)/).map((step) => {
    const [value = "", ...meaning] = step.split(" ");
    const label = (
      <span>
        <strong>{value}</strong> <small class="rv-meaning">{meaning.join(" ")}</small>
      </span>
    );
    return { value, label };
  });
}

export function Weakness({ at, arms }: { at: string; arms: string[] }) {
  const name = `weaknesses.${at}`;
  return (
    <div class="rv-criticism rv-weakness">
      <Words name={`${name}.text`} label="Weakness" rows={2} />
      <Pointers name={name} arms={arms} />
      <Tick name={`${name}.serious`}>Serious</Tick>
    </div>
  );
}

export function Fault({ mode, arms }: { mode: Mode; arms: string[] }) {
  const name = `audit.${mode}`;
  return (
    <div class="rv-fault">
      <Scale name={`${name}.found`} label={capitalised(modeInWords(mode))} hint={FAULTS[mode]} options={NO_OR_YES} />
      <div class="rv-criticism">
        <Words name={`${name}.note`} label="What the fault is" rows={2} />
        <Pointers name={name} arms={arms} />
      </div>
    </div>
  );
}

function Pointers({ name, arms }: { name: string; arms: string[] }) {
  return (
    <>
      <Words name={`${name}.quote`} label="Quote" hint="Optional. Select it in the paper, or paste code." rows={1} />
      <div class="rv-pair">
        <Choice name={`${name}.arm`} label="Arm at fault" none="None" values={arms} />
        <Choice name={`${name}.stage`} label="Mend it in" none="The usual stage" values={MENDED_AT} />
      </div>
    </>
  );
}
