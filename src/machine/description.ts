import { dlopen } from "bun:ffi";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { BadInput, messageOf } from "../platform/errors.ts";
import type { Settings } from "../platform/settings.ts";
import { visibleGpus } from "./gpus.ts";
import { ramMb } from "./ram.ts";

const VERSION = 1;
const REMEDY = "On the other machine, run `research doctor --json > doctor.json` with this version of research.";

/** What another machine must know in order to choose models and layers for this one. Sizes are in MiB. */
export const MachineDescription = z.object({
  version: z.literal(VERSION),
  /** As Node names it: "x64". */
  arch: z.string(),
  glibc: z.string().regex(/^\d+\.\d+/),
  cores: z.int().positive(),
  memoryMb: z.number().positive(),
  driverVersion: z.string().regex(/^\d/).optional(),
  /** Those that research may use there. */
  gpus: z.array(
    z.object({
      name: z.string(),
      uuid: z.string(),
      memoryMb: z.number().nonnegative(),
      computeCapability: z.number().optional(),
      unified: z.boolean().optional(),
      mig: z.object({ card: z.string(), index: z.int(), gpuInstance: z.int(), computeInstance: z.int() }).optional(),
    }),
  ),
  gpuProblem: z.string().optional(),
});
export type MachineDescription = z.infer<typeof MachineDescription>;

export function describeMachine({ cores }: Pick<Settings, "cores">): MachineDescription {
  const { gpus, driverVersion, problem: gpuProblem } = visibleGpus();
  const libc = dlopen("libc.so.6", { gnu_get_libc_version: { args: [], returns: "cstring" } });
  const glibc = String(libc.symbols.gnu_get_libc_version());
  return { version: VERSION, arch: process.arch, glibc, cores, memoryMb: ramMb(), driverVersion, gpus, gpuProblem };
}

/** From a file that holds the output of `doctor --json`. */
export function readMachineDescription(path: string): MachineDescription {
  let report: unknown;
  try {
    report = JSON.parse(readFileSync(path, "utf8"));
  } catch (cause) {
    throw new BadInput(`${path} cannot be read as JSON: ${messageOf(cause)}`, REMEDY, { cause });
  }
  const outer = z.object({ machine: z.looseObject({ version: z.number() }) }).safeParse(report);
  if (!outer.success) throw new BadInput(`${path} does not describe a machine.`, REMEDY);
  if (outer.data.machine.version > VERSION) throw new BadInput(`${path} is from a newer version of research.`, REMEDY);
  const machine = MachineDescription.safeParse(outer.data.machine);
  if (machine.success) return machine.data;
  throw new BadInput(`The machine in ${path} is not valid:\n${z.prettifyError(machine.error)}`, REMEDY);
}
