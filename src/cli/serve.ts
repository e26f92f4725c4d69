import { requireWritable } from "../platform/disk.ts";
import { asVariables } from "../platform/settings.ts";
import { isLoopback } from "../web/guards/site.ts";
import { type Address, startServer } from "../web/server.ts";
import { operatorToken } from "../web/tokens.ts";
import type { Cli } from "./output.ts";

export async function serve(cli: Cli, options: Address & Record<string, unknown>): Promise<void> {
  const { home } = cli.settings;
  requireWritable(home);
  const token = await operatorToken(home, cli.signal);
  const { url, closed } = startServer(cli, options, asVariables(options));
  if (!isLoopback(options.host))
    cli.report({
      label: "The connection is not encrypted, so others on the network can read tokens. Put a TLS proxy before it.",
    });
  cli.report({ label: `Serving ${home}. Ctrl-C stops the pages; studies go on.` });
  const address = `${url}/?token=${token}`;
  cli.print({ url: address, token }, address);
  await closed;
}
