import { expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { secondsOf } from "../../src/lab/slurm/allocation.ts";
import { tasksNamed } from "../../src/lab/slurm/squeue.ts";
import { readInventory } from "../../src/machine/gpu-inventory.ts";
import { temporaryFolder } from "../support/context.ts";
import { fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { holds, mutated } from "./support.ts";

async function withPath<T>(PATH: string, work: () => T | Promise<T>): Promise<T> {
  const before = process.env.PATH;
  process.env.PATH = PATH;
  try {
    return await work();
  } finally {
    process.env.PATH = before;
  }
}

/** With a stand-in for the program, which prints `text` whatever it is asked. */
function printing<T>(program: string, text: string, work: () => T | Promise<T>): Promise<T> {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "text"), text);
  writeFileSync(join(folder, program), `#!/bin/sh\nexec /bin/cat '${folder}/text'\n`, { mode: 0o755 });
  return withPath(`${folder}:${process.env.PATH}`, work);
}

const memoryMb = fc.integer({ min: 1, max: 200_000 });
const card = fc.record({
  name: fc.constantFrom("NVIDIA A100-SXM4-40GB", "Tesla T4", "NVIDIA RTX 6000, Ada (GPU 1)"),
  memoryMb,
  slices: fc.array(memoryMb, { maxLength: 3 }),
});

holds(
  "the cards and instances that nvidia-smi prints are read as they are",
  fc.array(card, { minLength: 1, maxLength: 3 }),
  async (drawn) => {
    const cards = drawn.map(({ slices, ...rest }, at) => {
      const instances = slices.map((memoryMb, slice) => ({
        uuid: `MIG-${at}-${slice}`,
        profile: "1g.5gb",
        memoryMb,
        gpuInstance: slice + 7,
      }));
      return { ...rest, uuid: `GPU-${at}`, instances: slices.length > 0 ? instances : undefined };
    });
    const read = (await withPath(fakeNvidiaSmi(cards).PATH, readInventory)).cards;
    expect(read.map(({ gpu }) => gpu)).toMatchObject(
      cards.map(({ uuid, name, memoryMb }) => ({ uuid, name, memoryMb })),
    );
    expect(
      read.map(({ instances }) => instances?.map(({ uuid, memoryMb, mig }) => [uuid, memoryMb, mig?.gpuInstance])),
    ).toEqual(
      cards.map(({ instances }) => instances?.map(({ uuid, memoryMb, gpuInstance }) => [uuid, memoryMb, gpuInstance])),
    );
  },
  { runs: 5 },
);

holds(
  "whatever else it prints, a card has its id and a size",
  mutated(["0, GPU-a, Disabled, 40960, 580.82, A100\n1, GPU-b, Enabled, [N/A], 580.82, GB10\n"], ["[N/A]", ", "]),
  async (text) => {
    for (const { gpu } of (await printing("nvidia-smi", text, readInventory)).cards)
      expect([gpu.uuid.slice(0, 4), Number.isFinite(gpu.memoryMb)]).toEqual(["GPU-", true]);
  },
  { runs: 10 },
);

const task = fc.record({
  id: fc.tuple(fc.nat(), fc.nat(999)).map((parts) => parts.join("_")),
  state: fc.constantFrom("PENDING", "RUNNING", "SUSPENDED", "A_NEW_STATE", "COMPLETED", "TIMEOUT", "OUT_OF_MEMORY"),
  status: fc.nat(255),
  node: fc.constantFrom("", "node1", "gpu[01-03,07]"),
  reason: fc.constantFrom("None", "ReqNodeNotAvail, UnavailableNodes:n[1-2]", "launch failed requeued held"),
});

holds(
  "squeue's tasks are read as they are, and one in an unknown state may still be alive",
  fc.tuple(fc.array(task), fc.nat(3)),
  async ([tasks, padding]) => {
    const lines = tasks.map(({ id, state, status, node, reason }) =>
      [id, state, status << 8, node, reason, "\n"].join(`${" ".repeat(padding)}|`),
    );
    expect(await printing("squeue", lines.join(""), () => tasksNamed("ours"))).toEqual(
      tasks.map((one) => ({ ...one, alive: /ING$|SUSPENDED|NEW/.test(one.state) })),
    );
  },
  { runs: 15 },
);

holds("each of Slurm's ways to write a time gives the same", fc.integer({ min: 1, max: 1e5 }), (minutes) => {
  const [hours, minute] = [Math.floor(minutes / 60), String(minutes % 60).padStart(2, "0")];
  const days = `${Math.floor(hours / 24)}-${hours % 24}:${minute}`;
  const ways = [`${minutes}`, `${minutes - 1}:01`, `${hours}:${minute}:00`, days, `${days}:00`];
  expect(ways.map(secondsOf)).toEqual(ways.map(() => 60 * minutes));
});
