import type { Context } from "../platform/context.ts";
import { BadInput } from "../platform/errors.ts";
import { entriesOf, type OtherRole } from "../platform/roles.ts";
import { fallbackName, type Settings, serverOf } from "../platform/settings.ts";
import { ApiServer } from "./api-server.ts";
import { findEntry } from "./catalogue.ts";
import { chooseModel, isModelPath, type ModelChoice, PATH_LIKE } from "./choose.ts";

/** Before a name, these say where the model is. A study stores every role's name with one. */
export const ON_SERVER = "api:";
export const LOCAL = "local:";
/** In place of a name, it gives a role back to the author's model. */
const AUTHOR = "author";

export interface RoleChoice {
  role: OtherRole;
  choice: ModelChoice;
  /** Those with which `openModel` opens it. */
  settings: Settings;
}

/** For a name that says where its model is. */
export function settingsOfModel(settings: Settings, placed: string): Settings {
  const none = { ...settings, model: undefined, apiUrl: undefined, apiModel: undefined, roleUrl: undefined };
  const roleUrl = fallbackName(settings) && serverOf(settings);
  if (placed.startsWith(LOCAL)) return { ...none, model: placed.slice(LOCAL.length), roleUrl };
  return { ...none, apiUrl: serverOf(settings), apiModel: placed.slice(ON_SERVER.length) };
}

/** The roles that have a model of their own. Downloads and loads nothing. */
export async function chooseRoles(ctx: Context): Promise<RoleChoice[]> {
  const chosen: RoleChoice[] = [];
  for (const [role, name] of entriesOf(ctx.settings.role)) {
    if (name === AUTHOR) continue;
    try {
      const settings = settingsOfModel(ctx.settings, await place(ctx, name));
      chosen.push({ role, settings, choice: await chooseModel({ ...ctx, settings }) });
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      throw new BadInput(`The ${role} cannot be "${name}". ${error.message}`, error.remedy, { cause: error });
    }
  }
  return chosen;
}

/** A file, then a model that the server lists, then the catalogue or the hub, then a server that keeps no list. */
async function place(ctx: Context, name: string): Promise<string> {
  if (name.startsWith(LOCAL)) return name;
  const server = ApiServer.from({ ...ctx.settings, apiUrl: serverOf(ctx.settings), apiModel: undefined });
  if (name.startsWith(ON_SERVER)) {
    if (server) return name;
    throw new BadInput("No server is named.", "Add --api-url.");
  }
  if (!server || (PATH_LIKE.test(name) && isModelPath(name))) return LOCAL + name;
  const listed = (await server.listModels(ctx)).map(({ id }) => id);
  if (listed.includes(name) || listed.includes(`${name}:latest`)) return ON_SERVER + name;
  if (PATH_LIKE.test(name) || isModelPath(name) || findEntry(ctx.settings, name)) return LOCAL + name;
  if (listed.length === 0) return ON_SERVER + name;
  throw new BadInput(
    `The server at ${server.address} does not list it, and it is no local model.`,
    `Give one of ${listed.join(", ")}; anything that --model takes; or ${ON_SERVER}${name} to ask the server all the same.`,
  );
}
