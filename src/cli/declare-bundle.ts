import type { Command } from "commander";
import type { Run } from "./program.ts";

export function declareBundle(_program: Command, _run: Run): void {}
