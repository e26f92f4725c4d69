interface Draft {
  version: 1;
  fields: [string, string][];
  /** It was submitted as it is, so it may go once the review is recorded. */
  sent: boolean;
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function storedDraft(key: string): Draft | undefined {
  try {
    const draft: Draft | null = JSON.parse(localStorage.getItem(key) ?? "null");
    return draft?.version === 1 ? draft : undefined;
  } catch {
    return undefined;
  }
}

function saveDraft(form: HTMLFormElement, sent = false): void {
  const fields = [...new FormData(form)].filter((pair): pair is [string, string] => pair[1] !== "");
  let status = "A draft is kept in this browser.";
  try {
    localStorage.setItem(form.dataset.draft ?? "", JSON.stringify({ version: 1, fields, sent } satisfies Draft));
  } catch {
    status = "This browser cannot keep a draft, so do not leave the page.";
  }
  const kept = form.querySelector(".rv-kept");
  if (kept && kept.textContent !== status) kept.textContent = status;
}

function addWeakness(form: HTMLFormElement): HTMLElement {
  const template = form.querySelector("template") as HTMLTemplateElement;
  const block = template.content.firstElementChild?.cloneNode(true) as HTMLElement;
  const at = String(form.querySelectorAll(".rv-weakness").length);
  for (const control of block.querySelectorAll<Control>("[name]")) control.name = control.name.replace("NEW", at);
  template.before(block);
  return block;
}

function restoreDraft(form: HTMLFormElement, { fields }: Draft): void {
  const given = new Map(fields);
  const last = Math.max(...fields.map(([name]) => Number(/^weaknesses\.(\d+)/.exec(name)?.[1] ?? 0)));
  while (form.querySelectorAll(".rv-weakness").length <= last) addWeakness(form);
  for (const control of form.querySelectorAll<Control>("input, textarea, select")) {
    const value = given.get(control.name) ?? "";
    if (control instanceof HTMLInputElement && /^(radio|checkbox)$/.test(control.type))
      control.checked = control.value === value;
    else control.value = value;
  }
  const current = form.querySelector<HTMLInputElement>("[name=reread]")?.value;
  form.querySelector(".rv-changed")?.toggleAttribute("hidden", given.get("paper-version") === current);
}

function quoteOnSelection(form: HTMLFormElement, paper: HTMLElement, button: HTMLElement): void {
  let passage = "";
  let last: Element | null = null;
  const empty = (block: Element | null, name: string) =>
    [...(block?.querySelectorAll<HTMLTextAreaElement>(`textarea[name$=${name}]`) ?? [])].find(({ value }) => !value);
  form.addEventListener("focusin", ({ target }) => {
    last = (target as Element).closest(".rv-weakness, .rv-fault:has([value=yes]:checked), .rv-fault .rv-criticism");
  });
  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    const inside = paper.contains(selection?.anchorNode ?? null) && paper.contains(selection?.focusNode ?? null);
    passage = inside ? (selection?.toString().trim() ?? "") : "";
    button.hidden = passage === "";
  });
  // Pressing it must not take the selection away.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    const unused = [...form.querySelectorAll(".rv-weakness")].find((one) => empty(one, "text") && empty(one, "quote"));
    const block = last && empty(last, "quote") ? last : (unused ?? addWeakness(form));
    (empty(block, "quote") as HTMLTextAreaElement).value = passage;
    getSelection()?.removeAllRanges();
    block.querySelector("textarea")?.focus();
    saveDraft(form);
  });
}

document.addEventListener("DOMContentLoaded", () => {
  const recorded = document.querySelector<HTMLElement>("[data-recorded]")?.dataset.recorded;
  if (recorded && storedDraft(recorded)?.sent) localStorage.removeItem(recorded);

  const form = document.querySelector<HTMLFormElement>("form[data-draft]");
  if (!form) return;
  const posted = "posted" in form.dataset;
  const draft = posted ? undefined : storedDraft(form.dataset.draft ?? "");
  if (draft) restoreDraft(form, draft);
  if (draft || posted) saveDraft(form);
  // A reload then opens the draft, and does not post the refused form again.
  if (posted) history.replaceState(history.state, "", location.href);

  form.addEventListener("input", () => saveDraft(form));
  form.addEventListener("submit", () => saveDraft(form, true));
  form.querySelector("[name=more]")?.addEventListener("click", (event) => {
    event.preventDefault();
    addWeakness(form).querySelector("textarea")?.focus();
  });
  const paper = document.querySelector<HTMLElement>(".rv-paper .paper");
  const button = document.querySelector<HTMLElement>(".rv-quote");
  if (paper && button) quoteOnSelection(form, paper, button);
});
