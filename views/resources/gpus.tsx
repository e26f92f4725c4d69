import type { GpuStatus } from "../../src/machine/arbiter/status.ts";
import { formatDuration } from "../../src/platform/units.ts";
import { Badge, grouped, Table } from "../parts.tsx";
import { studyUrl } from "../study-frame.tsx";

export function Gpus({ gpus, driverVersion, problem }: Omit<GpuStatus, "leases">) {
  if (problem) return <p class="muted">There is no GPU to use: {problem}.</p>;
  return (
    <div class="columns">
      {gpus.map(({ name, uuid, memoryMb, unified, usedMb, leasedMb }, index) => (
        <div class="card stack tight">
          <h3>
            GPU {index}: {name}
          </h3>
          <Share label="In use, by any program" mb={usedMb} of={memoryMb} />
          <Share label="Leased" mb={leasedMb} of={memoryMb} />
          <small>
            {unified && "Unified memory. "}Driver {driverVersion ?? "unknown"}. <code>{uuid}</code>
          </small>
        </div>
      ))}
    </div>
  );
}

function Share({ label, mb, of }: { label: string; mb: number | null; of: number }) {
  return (
    <div>
      <p class="row res-spread">
        <span class="muted">{label}</span>
        <span>
          {mb === null ? "unknown" : grouped(mb)} of {grouped(of)} MiB
        </span>
      </p>
      {mb !== null && <progress value={mb} max={of} aria-label={label} />}
    </div>
  );
}

export function Leases({ leases, gpus }: Pick<GpuStatus, "leases" | "gpus">) {
  const share = ({ uuid, memoryMb }: { uuid: string; memoryMb: number }) => {
    const index = gpus.findIndex((gpu) => gpu.uuid === uuid);
    return `${grouped(memoryMb)} MiB of ${index < 0 ? uuid : `GPU ${index}`}`;
  };
  return (
    <Table label="Leases">
      <thead>
        <tr>
          <th>Who</th>
          <th class="optional">Study</th>
          <th>Of</th>
          <th>State</th>
          <th class="number optional">For</th>
        </tr>
      </thead>
      <tbody>
        {leases.map(({ kind, name, item, study, resource, state, since, gpus: shares }) => (
          <tr>
            <td>
              {kind} <span class="muted">{name ?? item}</span>
            </td>
            <td class="optional">{study && <a href={studyUrl(study)}>{study}</a>}</td>
            <td>{shares.map(share).join(", ") || (resource === "gpu" ? "a GPU" : "a core")}</td>
            <td>
              <Badge word={state} />
            </td>
            <td class="number optional">{formatDuration((Date.now() - Date.parse(since)) / 1000)}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
