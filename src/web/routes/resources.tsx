import type { App } from "../pages.tsx";
import { dataRoutes } from "../resources/data.tsx";
import { dataUploadRoutes } from "../resources/data-upload.tsx";
import { layerRoutes } from "../resources/layers.tsx";
import { libraryRoutes } from "../resources/library.tsx";
import { machineRoutes } from "../resources/machine.tsx";
import { modelRoutes } from "../resources/models.tsx";
import { protocolRoutes } from "../resources/protocols.tsx";
import { skillRoutes } from "../resources/skills.tsx";

const ROUTES = [
  libraryRoutes,
  dataRoutes,
  dataUploadRoutes,
  protocolRoutes,
  skillRoutes,
  modelRoutes,
  layerRoutes,
  machineRoutes,
];

export function resourceRoutes(app: App): void {
  for (const declare of ROUTES) declare(app);
}
