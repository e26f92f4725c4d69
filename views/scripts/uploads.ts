/** The limit is on the whole request, so each file's headers and the form's other fields count too. */
const BYTES_AROUND_A_FILE = 2000;

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.mostBytes) return;
  const { mostBytes, mostFiles, tooMuch = "" } = target.dataset;
  const files = [...(target.files ?? [])];
  const bytes = files.reduce((sum, { size }) => sum + size + BYTES_AROUND_A_FILE, 0);
  target.setCustomValidity(bytes > Number(mostBytes) || files.length > Number(mostFiles) ? tooMuch : "");
  target.reportValidity();
});
