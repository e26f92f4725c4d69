import { Name } from "../stages/people/form.ts";
import { issueToken, operatorToken, people, revokeToken } from "../web/tokens.ts";
import { type Cli, table } from "./output.ts";
import { flagValue } from "./study-files.ts";

export async function add(cli: Cli, typed: string): Promise<void> {
  const name = flagValue("The name", Name, typed);
  const token = await issueToken(cli.settings.home, name, cli.signal);
  cli.report({ label: `Give this to ${name}, to type on the sign-in page. It is not shown again.` });
  cli.print({ name, token }, token);
}

export async function list(cli: Cli): Promise<void> {
  const all = people(cli.settings.home);
  const rows = all.map(({ name, created }) => [name, created.slice(0, 10)]);
  cli.print(
    all,
    rows.length > 0
      ? table(["Name", "Since"], rows)
      : "Nobody has a token of their own. `research tokens add NAME` makes one.",
  );
}

export async function rm(cli: Cli, name: string): Promise<void> {
  await revokeToken(cli.settings.home, name, cli.signal);
  cli.print({ name }, `${name}'s token no longer works.`);
}

export async function renew(cli: Cli): Promise<void> {
  const token = await operatorToken(cli.settings.home, cli.signal, true);
  cli.report({ label: "The earlier token no longer works. People's own tokens still do." });
  cli.print({ token }, token);
}
