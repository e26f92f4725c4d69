// A paper has hundreds of links. Tab stops once in each paragraph or table, and the arrow keys move within it.
const GROUP = ".paper :is(h2, p, ul, dl, figcaption, table)";
const STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };
const ROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const linksIn = (group: Element): HTMLAnchorElement[] => [...group.querySelectorAll("a")];

function stopAt(group: Element, stop: Element | undefined): void {
  for (const link of linksIn(group)) link.tabIndex = link === stop ? 0 : -1;
}

function inColumn(link: Element, step: number): HTMLAnchorElement | undefined {
  const cell = link.closest("td");
  const rows = [...(link.closest("table")?.rows ?? [])];
  const from = rows.indexOf(link.closest("tr") as HTMLTableRowElement);
  const beyond = step > 0 ? rows.slice(from + 1) : rows.slice(0, from).reverse();
  return cell ? beyond.flatMap((row) => row.cells[cell.cellIndex]?.querySelector("a") ?? [])[0] : undefined;
}

document.addEventListener("DOMContentLoaded", () => {
  for (const group of document.querySelectorAll(GROUP)) stopAt(group, linksIn(group)[0]);
  document.querySelector(".paper-keys")?.removeAttribute("hidden");
});

document.addEventListener("focusin", ({ target }) => {
  const group = target instanceof HTMLAnchorElement && target.closest(GROUP);
  if (group) stopAt(group, target);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const group = target instanceof HTMLAnchorElement && target.closest(GROUP);
  if (!group || event.altKey || event.metaKey || event.ctrlKey || event.shiftKey) return;
  const [links, step, rows] = [linksIn(group), STEPS[key], ROWS[key]];
  const next = step ? links[links.indexOf(target) + step] : rows ? inColumn(target, rows) : undefined;
  if (!next) return;
  event.preventDefault();
  next.focus();
});
