let listener = (_text: string): void => {};

/** For what the store mends by itself, deep in a call that has no context to report to. */
export function notify(text: string): void {
  listener(text);
}

export function onNotice(report: (text: string) => void): void {
  listener = report;
}
