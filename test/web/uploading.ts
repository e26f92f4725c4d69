/** Files are given as [name, content]. */
export function formWith(field: string, files: [string, string][], fields: Record<string, string> = {}): FormData {
  const form = new FormData();
  for (const [name, content] of files) form.append(field, new File([content], name));
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}
