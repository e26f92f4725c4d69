import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ModelsPage } from "../../../views/resources/models.tsx";
import type { Abilities } from "../../evidence/question.ts";
import { loadCatalogue } from "../../inference/catalogue.ts";
import { listPulled } from "../../inference/pulled.ts";
import { listWeights } from "../../inference/weights.ts";
import { BadInput, Failure } from "../../platform/errors.ts";
import type { Settings } from "../../platform/settings.ts";
import { knownAbilities } from "../../scope/abilities.ts";
import { runCommand } from "../commands.ts";
import type { Visit } from "../lab.ts";
import { type App, action, page } from "../pages.tsx";
import { type Later, later, perLab } from "./later.ts";
import { namesIn, stampOf, untilChanged } from "./stamps.ts";

const VERBS = { pull: "Downloading", check: "Checking" };
const Measurement = z.object({ model: z.object({ name: z.string() }), measured: z.string() });

/** As `models list` gives it. */
export interface ModelEntry {
  name: string;
  source: string;
  licence: string | null;
  default: boolean;
  present: boolean;
  bytes: number | null;
  trainable: boolean;
}

export interface ModelList {
  models: Later<ModelEntry[]>;
  /** The names that can be pulled and checked from here. */
  catalogue: string[];
  /** What the settings name, in place of the default. */
  chosen: string | null;
  /** The latest first. */
  measured: (Abilities & { model: string; identity: string; at: string })[];
  unreadable: { error: string; remedy: string }[];
}

const measuredOf = perLab(({ settings }) =>
  untilChanged(
    () => stampOf(join(settings.home, "abilities"), 1),
    () => readMeasured(settings),
  ),
);

export function modelRoutes(app: App): void {
  page(app, "/models", modelList, (list) => <ModelsPage {...list} />);
  for (const [verb, doing] of Object.entries(VERBS)) {
    action(app, `/models/${verb}`, ({ var: { lab } }, fields) => {
      // The commands also take paths and any repository.
      const name = fields.text("name");
      if (!loadCatalogue(lab.settings).some((entry) => entry.name === name))
        throw new BadInput(`The catalogue has no model called "${name}".`, "Choose one from the list of models.");
      return lab.tasks.start(`${doing} ${name}`, "/models", async (progress) => ({
        url: "/models",
        value: await runCommand(lab, { name: ["models", verb], operands: [name] }, progress),
      }));
    });
  }
}

async function modelList(c: Visit): Promise<ModelList> {
  const { lab } = c.var;
  const { settings } = lab;
  const entries = loadCatalogue(settings);
  const stamp = [entries, [...listPulled(settings), ...listWeights(settings)].map(({ name }) => name)];
  return {
    models: await later<ModelEntry[]>(c, { command: { name: ["models", "list"] }, stamp, seconds: () => 600 }),
    catalogue: entries.map(({ name }) => name),
    chosen: settings.apiUrl ? (settings.apiModel ?? "the server's model") : (settings.model ?? null),
    ...measuredOf(lab)(),
  };
}

function readMeasured(settings: Settings): Pick<ModelList, "measured" | "unreadable"> {
  const folder = join(settings.home, "abilities");
  const found: ReturnType<typeof readMeasured> = { measured: [], unreadable: [] };
  for (const file of namesIn(folder).filter((name) => name.endsWith(".json"))) {
    const identity = file.slice(0, -".json".length);
    try {
      const abilities = knownAbilities(settings, identity);
      if (!abilities) continue;
      const { data } = Measurement.safeParse(JSON.parse(readFileSync(join(folder, file), "utf8")));
      found.measured.push({ model: data?.model.name ?? identity, identity, at: data?.measured ?? "", ...abilities });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      found.unreadable.push({ error: error.message, remedy: error.remedy });
    }
  }
  found.measured.sort((a, b) => b.at.localeCompare(a.at));
  return found;
}
