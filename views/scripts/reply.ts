// Each `reply` event holds all of the model's reply so far, so one that is missed loses nothing.
document.addEventListener("reply", (event) => {
  const panel = document.getElementById("reply");
  const pane = panel?.querySelector("pre");
  if (!panel || !pane) return;
  const reply: Record<string, string | boolean> | null = JSON.parse(
    (event as CustomEvent<{ data: string }>).detail.data,
  );
  const following = panel.dataset.state !== "live" || pane.scrollHeight - pane.scrollTop - pane.clientHeight < 30;
  panel.dataset.state = reply ? (reply.live ? "live" : "done") : "none";
  panel.querySelector(".ov-purpose")?.toggleAttribute("hidden", reply?.purpose === reply?.role);
  for (const field of panel.querySelectorAll<HTMLElement>("[data-field]")) {
    const [shown, text] = [field.textContent ?? "", String(reply?.[field.dataset.field ?? ""] ?? "")];
    // Adding to it keeps what the visitor has selected.
    if (!text.startsWith(shown)) field.textContent = text;
    else if (text !== shown) field.append(text.slice(shown.length));
  }
  if (following && reply?.live) pane.scrollTop = pane.scrollHeight;
});
