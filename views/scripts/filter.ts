const closeFilters = (except?: Node): void => {
  for (const menu of document.querySelectorAll<HTMLDetailsElement>("details.filter[open]")) {
    if (except && menu.contains(except)) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.open = false;
  }
};
document.addEventListener("click", ({ target }) => closeFilters(target instanceof Node ? target : undefined));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeFilters());
