import { resolve } from "node:path";
import { isModelPath } from "../inference/choose.ts";
import { LOCAL, ON_SERVER } from "../inference/roles.ts";
import { BadInput } from "../platform/errors.ts";
import { entriesOf } from "../platform/roles.ts";
import { fallbackName, type Settings, serverOf } from "../platform/settings.ts";
import { StudySettings } from "../store/course.ts";
import type { Order } from "../store/queue.ts";
import type { StudyRecord } from "../store/study-record.ts";

export function orderFor(settings: Settings, model: StudyRecord["model"], approve = false): Order {
  const own = StudySettings.parse({
    ...settings,
    ...(model && pinModel(settings, model)),
    ...pinRoles(settings, model),
  });
  return { settings: own, cache: settings.cache, model, needsKey: Boolean(serverOf(own) && settings.apiKey), approve };
}

/** For a study that neither asks a model nor studies one, and so must not wait for a key. */
export function withoutModel(settings: Settings): Settings {
  return { ...settings, ...NO_MODEL, role: undefined, roleUrl: undefined, fallbackModel: undefined };
}

/** A key is only ever sent to the server that this process was given it for. */
export function canRun(owner: Settings, order: Order): boolean {
  return !order.needsKey || (owner.apiKey !== undefined && serverOf(owner) === serverOf(order.settings));
}

export function settingsFor(owner: Settings, order: Order): Settings {
  const keyless = serverOf(order.settings) !== undefined && !order.needsKey;
  // The queue may hold an order from a release that had fewer settings.
  const own = StudySettings.parse(order.settings);
  const apiKey = keyless ? undefined : owner.apiKey;
  return { ...own, ...literatureKeys(owner, own), home: owner.home, cache: order.cache, apiKey };
}

/** A study's own settings, under the flags that were typed now. Once offline is asked for, by anyone, it holds. */
export function resumedSettings(current: Settings, stored: StudySettings, flags: Partial<Settings>): Settings {
  if (stored.sandbox === "none" && (flags.sandbox ?? "none") !== "none") {
    throw new BadInput(
      "This study has been run with --sandbox none, and its paper must go on saying so.",
      "Leave out --sandbox, or start a new study.",
    );
  }
  const role = stored.role || flags.role ? { ...stored.role, ...flags.role } : undefined;
  // Beside a local author, an address with no --api-model is that of the roles' and the fallback's server.
  const forRoles =
    (role || fallbackName(stored) || fallbackName(flags)) && !flags.apiModel && (flags.model || !stored.apiUrl);
  const roleUrl = forRoles ? (flags.apiUrl ?? serverOf(stored) ?? serverOf(current)) : undefined;
  const { apiUrl: _, ...forAuthor } = flags;
  const resumed = { ...withAuthor(stored, forRoles ? forAuthor : flags), role, roleUrl };
  const { home, cache } = current;
  const elsewhere = serverOf(current) && serverOf(resumed) && serverOf(current) !== serverOf(resumed);
  const apiKey = elsewhere ? undefined : current.apiKey;
  const offline = stored.offline || current.offline;
  return { ...resumed, ...literatureKeys(current, stored), home, cache, apiKey, offline };
}

function withAuthor(stored: StudySettings, flags: Partial<Settings>): StudySettings {
  const otherModel = flags.model ? resolved(flags.model) !== stored.model : namesOtherApiModel(stored, flags);
  const kept = otherModel ? { ...stored, ...NO_MODEL, apiUrl: flags.model ? undefined : serverOf(stored) } : stored;
  return { ...kept, ...flags };
}

/** These services answer without a key too, so a study that names another address runs there with none. */
function literatureKeys(holder: Settings, own: StudySettings): Pick<Settings, "openalexKey" | "semanticScholarKey"> {
  return {
    openalexKey: holder.openalexUrl === own.openalexUrl ? holder.openalexKey : undefined,
    semanticScholarKey: holder.semanticScholarUrl === own.semanticScholarUrl ? holder.semanticScholarKey : undefined,
  };
}

const NO_MODEL = {
  model: undefined,
  apiUrl: undefined,
  apiModel: undefined,
  apiContext: undefined,
  abilities: undefined,
};

function namesOtherApiModel(stored: StudySettings, flags: Partial<Settings>): boolean {
  if (flags.apiUrl && !stored.apiUrl) return true;
  return flags.apiModel !== undefined && flags.apiModel !== stored.apiModel;
}

/** Another process, in another folder or on another day, must open the same model. */
function pinModel(settings: Settings, model: NonNullable<StudyRecord["model"]>): Partial<Settings> {
  if (model.backend === "api") return { apiModel: model.name };
  return { model: settings.model ? resolved(settings.model) : model.name };
}

/** A server that neither a role nor a fallback uses is forgotten, so that the study does not wait for its key. */
function pinRoles(settings: Settings, model: StudyRecord["model"]): Pick<Settings, "role" | "roleUrl"> {
  const players = entriesOf(model?.roles);
  const pinned = players.map(([role, { name, backend }]) => {
    const typed = settings.role?.[role] ?? name;
    return [
      role,
      backend === "api" ? ON_SERVER + name : LOCAL + resolved(typed.slice(typed.startsWith(LOCAL) ? LOCAL.length : 0)),
    ];
  });
  return {
    role: pinned.length > 0 ? Object.fromEntries(pinned) : undefined,
    roleUrl:
      fallbackName(settings) || players.some(([, { backend }]) => backend === "api") ? settings.roleUrl : undefined,
  };
}

function resolved(model: string): string {
  return isModelPath(model) ? resolve(model) : model;
}
