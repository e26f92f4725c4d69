import { join } from "node:path";
import { ProtocolPage, ProtocolsPage } from "../../../views/resources/protocols.tsx";
import { type BuiltIn, builtInsOf } from "../../lab/builtin-catalogue.ts";
import type { Protocol } from "../../lab/protocol.ts";
import { loadProtocols } from "../../lab/protocols.ts";
import type { Lab, Visit } from "../lab.ts";
import { type App, page } from "../pages.tsx";
import { notFound } from "../refusal.ts";
import { perLab } from "./later.ts";
import { stampOf, untilChanged } from "./stamps.ts";

type Stocked = Protocol & { builtIns: BuiltIn[] };

export type ProtocolView = Omit<Protocol, "modules" | "folders"> & { datasets: string[] };

export interface ProtocolList {
  protocols: (Pick<Protocol, "name" | "label" | "task" | "description" | "baseline" | "metric" | "evaluator"> &
    Record<"parts" | "conditions" | "datasets", number>)[];
}

const readerOf = perLab(({ settings }) =>
  untilChanged(
    () => stampOf(join(settings.home, "protocols"), 3),
    () => loadProtocols(settings).map((protocol) => ({ ...protocol, builtIns: builtInsOf(protocol) })),
  ),
);

/** With their built-in data sets. They are slow to load, and are loaded again only when the lab's own have changed. */
export function protocolsOf(lab: Lab): Stocked[] {
  return readerOf(lab)();
}

export function protocolRoutes(app: App): void {
  page(app, "/protocols", protocolList, (list) => <ProtocolsPage {...list} />);
  page(app, "/protocols/:name", protocolView, (protocol) => <ProtocolPage {...protocol} />);
}

function protocolList(c: Visit): ProtocolList {
  return {
    protocols: protocolsOf(c.var.lab).map(
      ({ name, label, task, description, baseline, metric, evaluator, ...rest }) => ({
        ...{ name, label, task, description, baseline, metric, evaluator },
        parts: rest.parts.length,
        conditions: rest.conditions.length,
        datasets: rest.builtIns.length,
      }),
    ),
  };
}

function protocolView(c: Visit): ProtocolView {
  const protocol = protocolsOf(c.var.lab).find(({ name }) => name === c.req.param("name"));
  if (!protocol) throw notFound("There is no such protocol.");
  const { modules: _modules, folders: _folders, builtIns, ...shown } = protocol;
  return { ...shown, datasets: builtIns.map(({ name }) => name) };
}
