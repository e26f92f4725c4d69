import type { Contract } from "../../evidence/contract.ts";
import type { StageOutcome, Study } from "../study.ts";
import type { Method } from "./methods.ts";
import type { Bench } from "./trials.ts";
import type { Cell } from "./tuning.ts";

/** What the items build up. It is rebuilt from the ledger on every run, which costs no trial twice. */
export interface Work {
  study: Study;
  contract: Contract;
  bench: Bench;
  methods: Map<string, Method>;
  cells: Cell[];
  seeds: number;
  /** Whether the effectiveness check found an effect for the ablations to explain. */
  explains: boolean;
  /** Where the checks on the pilot send the study, with the data still sealed. */
  back?: StageOutcome;
}
