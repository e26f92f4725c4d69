import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { obtainModel } from "../../src/inference/choose.ts";
import type { Context } from "../../src/platform/context.ts";
import { loadSettings } from "../../src/platform/settings.ts";

/** A new home, and the model that RESEARCH_MODEL names or else the test model. */
export async function homeWithModel() {
  const home = mkdtempSync(join(tmpdir(), "research-bench-"));
  const model = process.env.RESEARCH_MODEL ?? "smollm2-360m";
  const settings = loadSettings({ home, model, offline: false });
  const ctx: Context = { settings, signal: new AbortController().signal, report: () => {} };
  return { ctx, ...(await obtainModel(ctx)), [Symbol.dispose]: () => rmSync(home, { recursive: true, force: true }) };
}
