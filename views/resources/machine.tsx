import { formatBytes } from "../../src/platform/units.ts";
import type { Checkup, MachineView } from "../../src/web/resources/machine.tsx";
import { Live, Page, useSurroundings } from "../layout.tsx";
import { Action, Advice, Badge, Figures, Heading, Notice, Table, Time } from "../parts.tsx";
import { Awaited, Section } from "./frame.tsx";
import { Gpus, Leases } from "./gpus.tsx";
import { Queue } from "./queue.tsx";

const gib = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GiB`;

export function MachinePage(machine: MachineView) {
  const { queue, gpus, leases, executor, tasks, doctor } = machine;
  return (
    <Page title="Machine">
      <Heading title="Machine" note={executor === "slurm" && "Trials run on Slurm's nodes."}>
        <Action to="/machine/doctor">Check this machine</Action>
      </Heading>
      {/* Memory and leases change with no event. */}
      <div
        hidden
        hx-get={useSurroundings().path}
        hx-trigger="every 5s"
        hx-target="#live"
        hx-select="#live"
        hx-swap="outerMorph"
      />
      <Live>
        <div class="stack">
          <Readings {...machine} />
          {tasks.map(({ id, title }) => (
            <Notice tone="busy">
              <a href={`/tasks/${id}`}>{title}</a>
            </Notice>
          ))}
          <Section title="Queue">
            <Queue {...queue} />
          </Section>
          <Section title="GPUs">
            <Awaited later={gpus} what="the GPUs" show={(status) => <Gpus {...status} />} />
          </Section>
          <Section title="Leases" note={leases.length === 0 && "Nothing holds a GPU or a core."}>
            {leases.length > 0 && <Leases leases={leases} gpus={gpus.value?.gpus ?? []} />}
          </Section>
          {doctor && <Checks {...doctor} />}
        </div>
      </Live>
    </Page>
  );
}

function Readings({ cores, load, memory, disks, offline, offlineLock }: MachineView) {
  const why = offlineLock ? `locked by the administrator (${offlineLock})` : "as the settings ask";
  const items = [
    { label: "Cores", value: cores, note: `load ${load.toFixed(1)}` },
    { label: "Memory", value: gib(memory.bytes), note: `${gib(memory.freeBytes)} free` },
    { label: "Free in the home", value: formatBytes(disks.home.freeBytes), note: disks.home.path },
    { label: "Free in the cache", value: formatBytes(disks.cache.freeBytes), note: disks.cache.path },
    {
      label: "Network",
      value: offline ? "Offline" : "Allowed",
      note: offline ? why : "for downloads, and servers that you name",
    },
  ];
  return <Figures items={items} />;
}

function Checks({ at, checks }: Checkup) {
  const failed = checks.filter(({ ok }) => !ok).length;
  const note = (
    <>
      {failed > 0 ? `${failed} of ${checks.length} failed` : `All ${checks.length} held`} at <Time at={at} />.
    </>
  );
  return (
    <div id="doctor">
      <Section title="Checks" note={note}>
        <Table label="Checks">
          <thead>
            <tr>
              <th>Check</th>
              <th>Result</th>
              <th>Detail</th>
            </tr>
          </thead>
          <tbody>
            {checks.map(({ name, ok, detail }) => (
              <tr>
                <td>{name}</td>
                <td>
                  <Badge word={ok ? "ok" : "failed"} tone={ok ? "good" : "bad"} />
                </td>
                <td class="res-wide">
                  <Advice text={detail} />
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      </Section>
    </div>
  );
}
