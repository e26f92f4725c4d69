document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("[data-back]")) history.back();
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector<HTMLInputElement>("input[type=search]");
  if (
    event.key !== "/" ||
    !search ||
    (event.target instanceof Element && event.target.closest("input, textarea, select"))
  )
    return;
  event.preventDefault();
  search.focus();
});

const showOffline = (offline: boolean): void =>
  void document.querySelector(".offline")?.toggleAttribute("hidden", !offline);
document.addEventListener("htmx:sse:after:connection", () => showOffline(false));
document.addEventListener("htmx:sse:error", (event) => {
  // The token was revoked, or the session has ended.
  if ((event as CustomEvent<{ status?: number }>).detail.status === 401) location.reload();
  else showOffline(true);
});

// A second press while the first is under way would start a second study.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post" || event.defaultPrevented) return;
  if (form.ariaBusy === "true") event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// Drawing a part again must not close what the visitor has opened.
const opened = new Map<string, boolean>();
document.addEventListener("htmx:before:swap", () => {
  for (const details of document.querySelectorAll<HTMLDetailsElement>("details[id]"))
    opened.set(details.id, details.open);
});
document.addEventListener("htmx:after:swap", () => {
  for (const details of document.querySelectorAll<HTMLDetailsElement>("details[id]"))
    details.open = opened.get(details.id) ?? details.open;
});
