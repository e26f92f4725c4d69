import type { Abilities } from "../evidence/question.ts";
import { withoutFallback } from "../inference/fallback.ts";
import { openModel } from "../inference/open.ts";
import { abilitiesPath, measureAbilities } from "../scope/abilities.ts";
import { type Cli, table } from "./output.ts";

const MEANINGS: Record<keyof Abilities, { granted: string; withheld: string }> = {
  code: {
    granted: "It may write methods that no recipe covers.",
    withheld: "Its studies use recipes only.",
  },
  judge: {
    granted: "It frames the question, and its reviews count beside the checks.",
    withheld: "Names and embeddings frame the question, and the checks alone decide.",
  },
};

export async function check(cli: Cli, name?: string): Promise<void> {
  const named = { model: name, apiUrl: undefined, apiModel: undefined };
  const ctx = withoutFallback(name === undefined ? cli : { ...cli, settings: { ...cli.settings, ...named } });
  const model = await openModel(ctx);
  try {
    const abilities = await measureAbilities(ctx, model, { again: true });
    const record = abilitiesPath(ctx.settings, model.info.identity);
    const rows = (["code", "judge"] as const).map((ability) =>
      abilities[ability] ? [ability, "yes", MEANINGS[ability].granted] : [ability, "no", MEANINGS[ability].withheld],
    );
    const lines = [model.info.name, table(["Ability", "Granted", "Meaning"], rows), `Its answers are in ${record}`];
    if (ctx.settings.abilities)
      lines.push("The `abilities` setting overrides this in studies, and their papers say so.");
    cli.print({ model: model.info.name, abilities, record }, lines.join("\n"));
  } finally {
    await model.close();
  }
}
