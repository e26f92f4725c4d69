import type { Child } from "hono/jsx";
import type { Block } from "../../src/paper/document.ts";
import { prose, run, type Setting } from "./prose.tsx";

export function blockOf(block: Block, setting: Setting): Child {
  switch (block.kind) {
    case "paragraph":
      return (
        (block.lead || block.sentences.length > 0) && (
          <p>
            {block.lead && <strong>{/[.:?!]$/.test(block.lead) ? block.lead : `${block.lead}.`} </strong>}
            {prose(block.sentences, setting)}
          </p>
        )
      );
    case "list":
      return (
        <ul>
          {block.items.map((item) => (
            <li>{prose(item, setting)}</li>
          ))}
        </ul>
      );
    case "code":
      return <pre>{block.text.trimEnd()}</pre>;
    case "figure":
      return figure(block, setting);
    case "table":
      return table(block, setting);
  }
}

function figure({ id, plot, caption }: Extract<Block, { kind: "figure" }>, setting: Setting): Child {
  const { name, anchor } = setting.numbering.exhibit(id);
  return (
    <figure id={anchor}>
      <div class="paper-plate">
        <img src={setting.to.image(anchor)} alt={name} />
      </div>
      <figcaption>
        <strong>{name}.</strong> {prose(caption, setting)}{" "}
        {plot.kind !== "diagrams" && (
          <a class="paper-values" href={setting.to.figure(anchor)}>
            Its values
          </a>
        )}
      </figcaption>
    </figure>
  );
}

function table({ id, caption, columns, groups }: Extract<Block, { kind: "table" }>, setting: Setting): Child {
  const { name, anchor } = setting.numbering.exhibit(id);
  const classOf = (column: number) => (columns[column]?.holds === "number" ? "number" : undefined);
  return (
    <figure id={anchor}>
      <figcaption>
        <strong>{name}.</strong> {prose(caption, setting)}
      </figcaption>
      <div class="paper-table">
        <table aria-label={name}>
          <thead>
            <tr>
              {columns.map(({ head }, column) => (
                <th class={classOf(column)}>{head}</th>
              ))}
            </tr>
          </thead>
          {groups
            .filter(({ rows }) => rows.length > 0)
            .map(({ title, rows }) => (
              <tbody>
                {title && (
                  <tr>
                    <th scope="rowgroup" colspan={columns.length}>
                      {title}
                    </th>
                  </tr>
                )}
                {rows.map((cells) => (
                  <tr>
                    {cells.map((cell, column) => (
                      <td class={classOf(column)}>{run(cell, setting)}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            ))}
        </table>
      </div>
    </figure>
  );
}
