import { formatBytes } from "../platform/units.ts";
import { exportSite } from "../web/site/export.tsx";
import { afresh } from "./afresh.ts";
import { type Cli, oneLine } from "./output.ts";

export async function site(cli: Cli, folder: string, { passages = false }: { passages?: boolean }): Promise<void> {
  const done = await afresh(cli, "Nothing was written.", () => exportSite(cli, folder, { passages }));
  const lines = [
    `Wrote ${done.studies} ${done.studies === 1 ? "study" : "studies"} (${formatBytes(done.bytes)}). Open ${done.index}`,
    `It holds topics, papers, the trials' scores, the methods' code, findings, and reviews with their authors' names${passages ? ", and passages from the library" : ""}.`,
    "It holds no data sets, logs or transcripts. Read it before you publish it.",
    ...done.problems.map(({ id, problem }) => oneLine(`${id}: ${problem}`)),
  ];
  cli.print(done, lines.join("\n"));
}
