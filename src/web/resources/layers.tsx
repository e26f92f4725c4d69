import { LayersPage } from "../../../views/resources/layers.tsx";
import { layersFolder } from "../../machine/layer-folder.ts";
import { layerNames } from "../../machine/layer-manifest.ts";
import { BadInput } from "../../platform/errors.ts";
import { runCommand } from "../commands.ts";
import type { Visit } from "../lab.ts";
import { type App, action, page } from "../pages.tsx";
import { type Later, later } from "./later.ts";
import { namesIn } from "./stamps.ts";

/** As `layers list` gives it. One with no `layer` is in the cache, but is not on offer here. */
export interface LayerEntry {
  name: string;
  layer?: string;
  build?: string;
  built: boolean;
  /** Whether it is the build that this machine gets. */
  current: boolean;
  /** On disk if it is built, else to download. */
  bytes: number;
  why: string;
}

export interface LayerList {
  /** Of those that can be built. */
  names: string[];
  layers: Later<LayerEntry[]>;
}

export function layerRoutes(app: App): void {
  page(app, "/layers", layerList, (list) => <LayersPage {...list} />);
  action(app, "/layers/build", ({ var: { lab } }, fields) => {
    const [layer, build] = [fields.text("layer"), fields.text("build")];
    if (!layerNames(lab.settings).includes(layer))
      throw new BadInput(`There is no layer called "${layer}".`, "Choose one from the list of layers.");
    return lab.tasks.start(`Building the ${layer} layer`, "/layers", async (progress) => ({
      url: "/layers",
      value: await runCommand(lab, { name: ["layers", "build"], flags: { build }, operands: [layer] }, progress),
    }));
  });
}

async function layerList(c: Visit): Promise<LayerList> {
  const { settings } = c.var.lab;
  const names = layerNames(settings);
  const stamp = [names, namesIn(layersFolder(settings)).filter((name) => !name.startsWith("."))];
  const command = { name: ["layers", "list"] };
  return { names, layers: await later<LayerEntry[]>(c, { command, stamp, seconds: () => 300 }) };
}
