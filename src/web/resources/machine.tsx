import { freemem, loadavg } from "node:os";
import { MachinePage } from "../../../views/resources/machine.tsx";
import { serviceAlive } from "../../engine/service.ts";
import { ownerAlive } from "../../engine/status.ts";
import { type Lease, readLeases } from "../../machine/arbiter/board.ts";
import type { GpuStatus } from "../../machine/arbiter/status.ts";
import { ramMb } from "../../machine/ram.ts";
import { freeBytes } from "../../platform/disk.ts";
import { lockedOffline, OFFLINE_LOCK } from "../../platform/policy.ts";
import type { Settings } from "../../platform/settings.ts";
import { places } from "../../store/queue.ts";
import { runCommand } from "../commands.ts";
import type { Lab, Visit } from "../lab.ts";
import { type App, action, page } from "../pages.tsx";
import { allStudies, type Summary } from "../summaries.ts";
import type { Task } from "../tasks.ts";
import { type Later, later, perLab } from "./later.ts";

const MOST_QUEUED = 200;
const MIB = 2 ** 20;

export interface Queued extends Pick<Summary, "id" | "topic" | "state"> {
  stage: Summary["stage"] | null;
  stopping: boolean;
  batch: string | null;
  deadline: string | null;
}

export interface Checkup {
  at: string;
  ok: boolean;
  checks: { name: string; ok: boolean; detail: string }[];
}

export interface MachineView {
  /** `studies` are the first, in order. A `service` is `research work`, and an `owner` any other process. */
  queue: { runner: "service" | "owner" | null; total: number; studies: Queued[] };
  gpus: Later<Omit<GpuStatus, "leases">>;
  leases: Lease[];
  cores: number;
  /** Over the last minute. */
  load: number;
  memory: { bytes: number; freeBytes: number };
  disks: Record<"home" | "cache", { path: string; freeBytes: number }>;
  executor: Settings["executor"];
  offline: boolean;
  /** The administrator's file that forbids the network, if it is there. */
  offlineLock: string | null;
  tasks: Pick<Task, "id" | "title">[];
  /** The last that was run from these pages. */
  doctor: Checkup | null;
}

const lastOf = perLab((): { checkup: Checkup | null } => ({ checkup: null }));

export function machineRoutes(app: App): void {
  page(app, "/machine", machineView, (view) => <MachinePage {...view} />);
  action(app, "/machine/doctor", (c) => runDoctor(c.var.lab));
}

async function machineView(c: Visit): Promise<MachineView> {
  const { lab } = c.var;
  const { home, cache, cores, executor, offline } = lab.settings;
  // In a process of its own, because a driver can hang.
  const { value, ...asked } = await later<GpuStatus>(c, {
    command: { name: ["gpus", "list"] },
    seconds: ({ gpus }) => (gpus.length > 0 ? 5 : 300),
  });
  const [bytes, locked] = [ramMb() * MIB, lockedOffline()];
  return {
    queue: queueOf(home),
    gpus: {
      ...asked,
      value: value && { driverVersion: value.driverVersion, problem: value.problem, gpus: value.gpus },
    },
    leases: readLeases(home),
    cores,
    load: loadavg()[0] ?? 0,
    memory: { bytes, freeBytes: Math.min(freemem(), bytes) },
    disks: { home: { path: home, freeBytes: freeBytes(home) }, cache: { path: cache, freeBytes: freeBytes(cache) } },
    executor,
    offline: offline || locked,
    offlineLock: locked ? OFFLINE_LOCK : null,
    tasks: lab.tasks.running().map(({ id, title }) => ({ id, title })),
    doctor: lastOf(lab).checkup,
  };
}

function queueOf(home: string): MachineView["queue"] {
  const queue = places(home);
  const known = new Map(queue.length > 0 ? allStudies(home).studies.map((study) => [study.id, study]) : []);
  const studies = queue.slice(0, MOST_QUEUED).map(({ study: id, stopping, order }): Queued => {
    const { topic = id, state = "queued", stage = null } = known.get(id) ?? {};
    return { id, topic, state, stage, stopping, batch: order.batch ?? null, deadline: order.deadline ?? null };
  });
  return { runner: serviceAlive(home) ? "service" : ownerAlive(home) ? "owner" : null, total: queue.length, studies };
}

function runDoctor(lab: Lab): Task {
  return lab.tasks.start("Checking this machine", "/machine", async ({ signal }) => {
    const { ok, checks } = await runCommand<Checkup>(lab, { name: ["doctor"] }, { signal });
    const shown = checks.map((check) => ({ ...check, detail: withoutSecrets(lab.settings, check.detail) }));
    lastOf(lab).checkup = { at: new Date().toISOString(), ok, checks: shown };
    return { url: "/machine#doctor", value: lastOf(lab).checkup };
  });
}

/** A server's address may hold a password, and its error may repeat the key. */
export function withoutSecrets({ apiKey, openalexKey, semanticScholarKey }: Settings, text: string): string {
  const plain = text.replace(/(https?:\/\/)(?:[^\s/]*@)?([^\s?]*)(?:\?\S*)?/gi, "$1$2");
  return [apiKey, openalexKey, semanticScholarKey].reduce<string>(
    (rest, key) => (key ? rest.replaceAll(key, "[key]") : rest),
    plain,
  );
}
