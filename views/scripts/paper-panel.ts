declare const htmx: { ajax(verb: string, path: string, options: object): Promise<void> } | undefined;

const TRACED = ".paper-fact, .paper-cite, .paper-values, .trace-panel .pager a";

let opener: HTMLElement | undefined;
/** The addresses that the panel has shown since it was opened from the paper. */
let trail: string[] = [];

function button(label: string, press: () => void): HTMLButtonElement {
  return Object.assign(document.createElement("button"), { className: "quiet", textContent: label, onclick: press });
}

let made: { panel: HTMLDialogElement; back: HTMLElement; body: HTMLElement } | undefined;

function parts(): NonNullable<typeof made> {
  if (made) return made;
  const panel = Object.assign(document.createElement("dialog"), { className: "trace-panel", ariaLabel: "Evidence" });
  const [header, body] = [document.createElement("header"), document.createElement("div")];
  const back = button("Back", () => trail.pop() && show(trail.pop() ?? ""));
  header.append(back, button("Close", close));
  body.setAttribute("hx-sync", "this:replace");
  panel.append(header, body);
  document.body.append(panel);
  made = { panel, back, body };
  return made;
}

async function show(address: string): Promise<void> {
  const { panel, back, body } = parts();
  const [shown, asked] = [body.firstElementChild, [...trail, address]];
  trail = asked;
  panel.ariaBusy = "true";
  await htmx?.ajax("GET", address, {
    source: body,
    target: body,
    select: "#trace",
    swap: "innerHTML ignoreTitle:true",
  });
  if (trail !== asked) return;
  panel.ariaBusy = "false";
  if (body.firstElementChild === shown) {
    const why = Object.assign(document.createElement("a"), { href: address, textContent: "Its own page says why." });
    body.replaceChildren("This could not be shown. ", why);
  }
  back.hidden = trail.length < 2;
  if (!panel.open) panel.show();
  panel.scrollTop = 0;
  body.querySelector("h2")?.focus({ preventScroll: true });
  opener?.scrollIntoView({ block: "nearest" });
}

function close(): void {
  trail = [];
  made?.panel.close();
  opener?.removeAttribute("aria-expanded");
  opener?.focus();
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest<HTMLAnchorElement>(TRACED) : null;
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link?.closest(".paper, .trace-panel") || modified || typeof htmx === "undefined") return;
  event.preventDefault();
  if (link.closest(".paper")) {
    opener?.removeAttribute("aria-expanded");
    opener = link;
    opener.ariaExpanded = "true";
    trail = [];
  }
  void show(link.href);
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && made?.panel.open) close();
});
