import { conclude } from "../../src/cli/conclude.ts";
import { Terminal } from "../../src/cli/terminal.ts";
import { attend } from "../../src/engine/attend.ts";
import { serveForEver, serveQueue } from "../../src/engine/owner.ts";
import { loadSettings } from "../../src/platform/settings.ts";
import { orderOf, scripted, wholeStudy } from "./script.ts";

// With an id, runs that study as `start` would. Without one it is `research __owner`, and with "work" `research work`.
const [id] = process.argv.slice(2);
const terminal = new Terminal(true);
const cli = terminal.cli(loadSettings({}));
const engine = scripted(wholeStudy);

await terminal.finish(
  id && id !== "work"
    ? attend(cli, engine, id, orderOf(cli)).then((ended) => conclude(cli, id, ended))
    : (id ? serveForEver : serveQueue)(cli, engine).then(() => 0),
);
