import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Contract } from "../../evidence/contract.ts";
import type { Protocol } from "../../lab/protocol.ts";
import { FROZEN_FILE, fileHashes, frozenHashes } from "../../lab/protocol-frozen.ts";
import { findProtocol } from "../../lab/protocols.ts";
import { patchOf } from "../../lab/repository-method.ts";
import { Failure } from "../../platform/errors.ts";
import { FILES, readJson, readText } from "../artifacts.ts";
import type { Stage, Study } from "../study.ts";

const COPY = "protocol";
/** Of a repository, these are kept by their hashes alone. */
const HEAVY_OR_SEALED = /^(data|sealed)\//;

export const isFrozen = ({ folders: [own = ""] }: Protocol): boolean => frozenHashes(own) !== undefined;

/** A scorer that does not ship with the product is copied into the study. A frozen one must stay what it was then. */
export function keepProtocol(study: Study, protocol: Protocol): void {
  const [own = ""] = protocol.folders;
  if (!protocol.evaluator) return;
  const kept = study.read(`${COPY}/${FROZEN_FILE}`);
  if (kept !== undefined) {
    if (isFrozen(protocol) && kept === readFileSync(join(own, FROZEN_FILE), "utf8")) return;
    throw new Failure(`${own} is not the protocol that this study began with.`, "Restore it, or start a new study.");
  }
  const paths = Object.keys(frozenHashes(own) ?? fileHashes(own)).filter((path) => !HEAVY_OR_SEALED.test(path));
  for (const path of isFrozen(protocol) ? [...paths, FROZEN_FILE] : paths) {
    study.write(`${COPY}/${path}`, readFileSync(join(own, path)));
  }
}

/** Beside each method that changes a repository, what it changes. */
export function keepPatches(study: Study): void {
  const protocol = findProtocol(study.settings, readJson(study, FILES.contract, Contract).question.protocol);
  if (protocol.include !== "_repository") return;
  const methods = "experiment/methods";
  for (const name of readdirSync(join(study.path, methods)).filter((one) => one.endsWith(".py"))) {
    const patch = patchOf(study.settings, protocol, readText(study, `${methods}/${name}`));
    if (patch) study.write(`${methods}/${name.replace(/\.py$/, ".patch")}`, patch);
  }
}

export function withPatches(experiment: Stage): Stage {
  return async (study) => {
    const outcome = await experiment(study);
    if (outcome.next === "done") keepPatches(study);
    return outcome;
  };
}
