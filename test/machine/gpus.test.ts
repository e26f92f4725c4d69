import { afterEach, describe, expect, setDefaultTimeout, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeMachine, readMachineDescription } from "../../src/machine/description.ts";
import { gpuAccess, visibleGpus } from "../../src/machine/gpus.ts";
import { readHardware } from "../../src/machine/hardware.ts";
import { layerStatus } from "../../src/machine/layers.ts";
import { ramMb } from "../../src/machine/ram.ts";
import { temporaryFolder, testContext } from "../support/context.ts";
import { airGapped, bareJob, openBare, trying, works } from "../support/machine.ts";
import { type FakeCard, type FakeDriver, fakeNvidiaSmi } from "../support/nvidia-smi.ts";
import { measure, never, SLOW, withLayer } from "../support/trials.ts";

setDefaultTimeout(SLOW);
const { PATH, CUDA_VISIBLE_DEVICES, CUDA_DEVICE_ORDER } = process.env;
const ALIKE = [{ uuid: "GPU-aa" }, { uuid: "GPU-ab", minor: 5 }, { uuid: "GPU-cc" }];
const PARTITIONED: FakeCard = {
  uuid: "GPU-cc",
  name: "A100",
  minor: 3,
  instances: [
    { uuid: "MIG-11", profile: "1g.5gb", memoryMb: 4864, gpuInstance: 13 },
    { uuid: "MIG-22", profile: "1c.3g.20gb", memoryMb: 19_968, gpuInstance: 2 },
    { uuid: "MIG-23", profile: "1c.3g.20gb", memoryMb: 19_968, gpuInstance: 2, computeInstance: 1 },
  ],
};

function setVariables(variables: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

function pretend(cards: FakeCard[], visible?: string, order?: string, driver?: FakeDriver): void {
  setVariables({ PATH: fakeNvidiaSmi(cards, driver).PATH, CUDA_VISIBLE_DEVICES: visible, CUDA_DEVICE_ORDER: order });
}

const chosen = (): string[] => visibleGpus().gpus.map(({ uuid }) => uuid);
afterEach(() => setVariables({ PATH, CUDA_VISIBLE_DEVICES, CUDA_DEVICE_ORDER }));

test.each([
  [undefined, ["GPU-aa", "GPU-ab", "GPU-cc"]],
  ["2, 0", ["GPU-cc", "GPU-aa"]],
  ["GPU-c", ["GPU-cc"]],
  ["1,1", ["GPU-ab"]],
  ["0,7,1", ["GPU-aa"]],
  ["GPU-a", []],
  ["-1,0", []],
  ["", []],
])("CUDA_VISIBLE_DEVICES=%p is never widened", (visible, expected) => {
  pretend(ALIKE, visible);
  expect(chosen()).toEqual(expected);
});

test("numbers among unlike cards count only in the order of the bus", () => {
  const unlike = [
    { uuid: "GPU-aa", name: "Small" },
    { uuid: "GPU-ab", name: "Large" },
  ];
  pretend(unlike, "0");
  expect(visibleGpus()).toMatchObject({ gpus: [], problem: expect.stringContaining("CUDA_DEVICE_ORDER") });
  pretend(unlike, "0", "PCI_BUS_ID");
  expect(chosen()).toEqual(["GPU-aa"]);
});

test("each card has its memory and compute capability, where the driver says them", () => {
  const cards = [
    { uuid: "GPU-aa", name: "A, B", computeCapability: "12.0" },
    { uuid: "GPU-ab", memoryMb: null },
  ];
  pretend(cards);
  expect(visibleGpus()).toEqual({
    driverVersion: "580.82.07",
    gpus: [
      { uuid: "GPU-aa", name: "A, B", memoryMb: 24_576, computeCapability: 12 },
      { uuid: "GPU-ab", name: "Card", memoryMb: ramMb(), computeCapability: 8.6, unified: true },
    ],
  });
  pretend(cards, "GPU-aa", undefined, { driverVersion: "470.256.02" });
  expect(visibleGpus().gpus).toEqual([{ uuid: "GPU-aa", name: "A, B", memoryMb: 24_576 }]);
});

test("MIG instances are GPUs, but for those that share another's memory", () => {
  pretend([PARTITIONED]);
  expect(visibleGpus().gpus.map(({ name, memoryMb }) => [name, memoryMb])).toEqual([
    ["A100 MIG 1g.5gb", 4864],
    ["A100 MIG 1c.3g.20gb", 19_968],
  ]);
  expect(readHardware(testContext().settings).gpuGib).toBe(19.5);
  pretend([PARTITIONED], "MIG-23");
  const table = join(temporaryFolder(), "mig-minors");
  writeFileSync(
    table,
    "config 1\ngpu3/gi2/access 9\ngpu3/gi2/ci0/access 10\ngpu3/gi2/ci1/access 11\ngpu0/gi2/access 4\n",
  );
  const { devices, environment } = gpuAccess(visibleGpus().gpus, table);
  expect(environment.CUDA_VISIBLE_DEVICES).toBe("MIG-23");
  expect(devices?.filter((path) => /\d$/.test(path))).toEqual([
    "/dev/nvidia3",
    "/dev/nvidia-caps/nvidia-cap9",
    "/dev/nvidia-caps/nvidia-cap11",
  ]);
  pretend([{ ...PARTITIONED, instances: [] }]);
  expect(visibleGpus()).toMatchObject({ gpus: [], problem: expect.stringContaining("no instance") });
});

test.each([
  ["unloaded", "couldn't communicate"],
  ["mismatch", "version mismatch"],
  ["hangs", "did not answer within 10 s"],
] as const)("a broken driver (%s) is told from no GPU", (fault, words) => {
  pretend(ALIKE, undefined, undefined, { fault });
  expect(visibleGpus()).toEqual({ gpus: [], broken: true, problem: expect.stringContaining(words) });
  pretend([], undefined, undefined, { fault: "no devices" });
  expect(visibleGpus()).toEqual({ gpus: [] });
});

test("a machine's description is read back, and other files are refused", () => {
  pretend([PARTITIONED]);
  const machine = describeMachine({ cores: 3 });
  const path = join(temporaryFolder(), "doctor.json");
  const read = (text: string) => () => {
    writeFileSync(path, text);
    return readMachineDescription(path);
  };
  expect(read(JSON.stringify({ ok: true, machine }))()).toEqual(machine);
  expect(read("Check  Result")).toThrow("cannot be read as JSON");
  expect(read('{"ok": true, "checks": []}')).toThrow("does not describe a machine");
  expect(read(JSON.stringify({ machine: { version: 2 } }))).toThrow("newer version");
  expect(read(JSON.stringify({ machine: { ...machine, gpus: 1 } }))).toThrow("gpus");
});

test("a sandbox gets the device file of its own GPU only, by its minor number", () => {
  pretend(ALIKE, "1");
  const { devices, environment } = gpuAccess(visibleGpus().gpus);
  expect(devices?.filter((path) => /nvidia\d/.test(path))).toEqual(["/dev/nvidia5"]);
  expect(environment.CUDA_VISIBLE_DEVICES).toBe("GPU-ab");
});

test("the torch layer's CUDA build is for machines with a GPU", () => {
  const { settings } = testContext({ cache: temporaryFolder(), offline: false });
  pretend(ALIKE);
  expect(layerStatus(settings, "torch").name).toStartWith("torch-cuda-");
  pretend(ALIKE, "");
  expect(layerStatus(settings, "torch").name).toStartWith("torch-cpu-");
});

const ACCEPT = { "accept_gpu.py": "import os\nassert os.environ['CUDA_VISIBLE_DEVICES'] != 'GPU-ab', 'no driver'" };
const SHOW = "print(os.environ['CUDA_VISIBLE_DEVICES'])";

withLayer("each GPU that passes its test takes one trial at a time", async () => {
  pretend(ALIKE);
  const ctx = await airGapped({ cores: 4 });
  const executor = await openBare(ctx, { gpus: 1 }, ACCEPT);
  try {
    expect([executor.slots, executor.environment.device]).toEqual([2, "Card"]);
    expect(ctx.said.at(-2)).toMatch(/GPU-ab.*failed.*no driver/);
    expect(ctx.said.at(-1)).toBe("Trials run on 2 GPUs (cuda, Card).");
    const ran = await Promise.all([1, 2].map(() => executor.run(bareJob(SHOW), never)));
    expect(ran.map(({ log }) => log).sort()).toEqual(["GPU-aa\n", "GPU-cc\n"]);
    expect(ran[0]?.outcome).toMatchObject({ predictions: "cuda", cost: { device: "Card" } });
  } finally {
    await executor.close();
  }
});

withLayer("trials fall back on the CPU and say so, and a protocol that asks for no GPU gets none", async () => {
  const ctx = await airGapped();
  for (const [visible, gpus, said] of [
    ["0", 0, "Trying the bare layer in the sandbox"],
    ["1", 1, "Trials run on the CPU: no GPU passed its test."],
  ] as const) {
    pretend(ALIKE, visible);
    const executor = await openBare(ctx, { gpus }, ACCEPT);
    const { measured, log } = await measure(executor, bareJob(SHOW)).finally(() => executor.close());
    expect([ctx.said.at(-1), measured.predictions, log]).toEqual([said, "cpu", "\n"]);
    expect(executor.environment.device).toBeUndefined();
  }
});

for (const sandbox of ["bubblewrap", "landlock"] as const) {
  describe.if(await works(sandbox))(`under ${sandbox}`, () => {
    withLayer("a trial with a GPU may make CUDA's calls, and still connects to nothing", async () => {
      pretend(ALIKE, "0");
      using unix = Bun.listen({ unix: join(temporaryFolder(), "s"), socket: { data() {} } });
      const own = "socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)";
      const attempts = trying({
        "memory file": "os.memfd_create('m')",
        "thread's name": "os.write(os.open(f'/proc/self/task/{os.getpid()}/comm', os.O_WRONLY), b'cuda')",
        "own socket": `${own}.bind('')`,
        "ordinary request": "os.set_blocking(1, True)",
        tcp: "socket.socket()",
        datagrams: "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)",
      });
      const executor = await openBare(await airGapped({ sandbox }), { gpus: 1 }, ACCEPT);
      const job = bareJob(`${attempts}\nprint(os.strerror(${own}.connect_ex('${unix.unix}')))`);
      const { log } = await measure(executor, job).finally(() => executor.close());
      expect(log).toBe("memory file\nthread's name\nown socket\nordinary request\nOperation not permitted\n");
    });
  });
}
