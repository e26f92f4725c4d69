import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./context.ts";

export interface FakeCard {
  uuid: string;
  name?: string;
  /** Null reads [N/A], as with unified memory. */
  memoryMb?: number | null;
  computeCapability?: string;
  minor?: number;
  /** Puts it in MIG mode. */
  instances?: { uuid: string; profile: string; memoryMb: number; gpuInstance: number; computeInstance?: number }[];
}

export interface FakeDriver {
  /** Before 510 it refuses the field compute_cap. */
  driverVersion?: string;
  fault?: "unloaded" | "mismatch" | "hangs" | "no devices";
}

export interface FakeNvidiaSmi {
  /** With the stand-in first. */
  PATH: string;
  /** A file `UUID.PID` here holds the MiB that this process has on that GPU, for as long as it lives. */
  holdings: string;
  hold(uuid: string, mb: number, pid?: number): void;
}

const FAULTS = {
  unloaded: `echo "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver. Make sure that the latest NVIDIA driver is installed and running."; exit 9`,
  mismatch: `printf 'Failed to initialize NVML: Driver/library version mismatch\\nNVML library version: 580.82\\n'; exit 18`,
  hangs: "exec sleep 600",
  "no devices": `echo "No devices were found"; exit 6`,
};

/** A stand-in that prints what nvidia-smi does for `--query-gpu`, `--query-compute-apps`, `-L` and `-q -x -i`. */
export function fakeNvidiaSmi(
  cards: FakeCard[],
  { driverVersion = "580.82.07", fault }: FakeDriver = {},
): FakeNvidiaSmi {
  const folder = temporaryFolder();
  const holdings = join(folder, "holdings");
  mkdirSync(holdings);
  const rows = cards.map((card, index) => fieldsOf(card, index, driverVersion));
  const known = Object.keys(fieldsOf({ uuid: "" }, 0, driverVersion));
  const program = `#!/bin/sh
${fault ? FAULTS[fault] : ""}
held() { for file in '${holdings}'/$1.*; do [ -d "/proc/\${file##*.}" ] && [ -s "$file" ] && echo "$file"; done; }
used() { sum=0; for file in $(held "$1"); do sum=$((sum + $(cat "$file"))); done; echo $sum; }
case "$*" in
"--query-gpu="*" --format=csv,noheader,nounits")
  fields=$(echo "\${1#*=}" | tr , ' ')
  for field in $fields; do case $field in
    ${known.join("|")}) ;;
    *) printf 'Field "%s" is not a valid field to query.\\n\\n' "$field"; exit 2;;
  esac; done
${rows.map(printRow).join("\n")};;
"--query-compute-apps=gpu_uuid,pid,used_memory --format=csv,noheader,nounits")
  for file in $(held 'GPU-*'); do name=\${file##*/}; echo "\${name%.*}, \${name##*.}, $(cat "$file")"; done;;
-L) cat <<END
${cards.map(listing).join("\n")}
END
;;
${cards.map((card, index) => `"-q -x -i ${card.uuid}") cat <<END\n${report(card, index)}\nEND\n;;`).join("\n")}
*) echo "Invalid combination of input arguments. Please run 'nvidia-smi -h' for help."; exit 2;;
esac
`;
  writeFileSync(join(folder, "nvidia-smi"), program, { mode: 0o755 });
  return {
    PATH: `${folder}:${process.env.PATH}`,
    holdings,
    hold: (uuid, mb, pid = process.pid) => writeFileSync(join(holdings, `${uuid}.${pid}`), String(mb)),
  };
}

function fieldsOf(card: FakeCard, index: number, driverVersion: string): Record<string, string | number> {
  const { uuid, name = "Card", memoryMb = 24_576, computeCapability = "8.6", instances } = card;
  return {
    index,
    uuid,
    name,
    driver_version: driverVersion,
    "mig.mode.current": instances ? "Enabled" : "[N/A]",
    "memory.total": memoryMb ?? "[N/A]",
    "memory.used": memoryMb === null ? "[N/A]" : `$(used ${uuid})`,
    ...(Number.parseInt(driverVersion, 10) >= 510 && { compute_cap: computeCapability }),
  };
}

function printRow(fields: Record<string, string | number>): string {
  const cases = Object.entries(fields).map(([field, value]) => `${field}) row="$row, ${value}";;`);
  return `  row=; for field in $fields; do case $field in ${cases.join(" ")} esac; done; echo "\${row#, }"`;
}

function listing({ uuid, name = "Card", instances = [] }: FakeCard, index: number): string {
  const parts = instances.map((one, at) => `  MIG ${one.profile.padEnd(11)} Device  ${at}: (UUID: ${one.uuid})`);
  return [`GPU ${index}: ${name} (UUID: ${uuid})`, ...parts].join("\n");
}

function report({ uuid, minor, instances }: FakeCard, index: number): string {
  const devices = instances?.map(
    (one, at) => `<mig_device>
<index>${at}</index>
<gpu_instance_id>${one.gpuInstance}</gpu_instance_id>
<compute_instance_id>${one.computeInstance ?? 0}</compute_instance_id>
<fb_memory_usage><total>${one.memoryMb} MiB</total><reserved>0 MiB</reserved><used>$(used ${one.uuid}) MiB</used></fb_memory_usage>
<bar1_memory_usage><total>65535 MiB</total><used>2 MiB</used></bar1_memory_usage>
</mig_device>`,
  );
  return `<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log><gpu id="00000000:0${index}:00.0">
<mig_devices>${devices?.join("\n") ?? "None"}</mig_devices>
<uuid>${uuid}</uuid>
<minor_number>${minor ?? index}</minor_number>
</gpu></nvidia_smi_log>`;
}
