import type { SkillList, SkillView } from "../../src/web/resources/skills.tsx";
import { Advice, Badge, Empty, Heading, Notice, Pager, Table, useLink } from "../parts.tsx";
import { ResourcePage, SearchBox } from "./frame.tsx";
import { Markdown } from "./markdown.tsx";

const ABOUT = "Notes on technique, for a model that writes code. `research skills add FOLDER` adds the lab's own.";

export function SkillsPage({ query, skills, unreadable, paging }: SkillList) {
  return (
    <ResourcePage tab="skills">
      <Heading title="Skills" note={<Advice text={ABOUT} />} />
      <SearchBox query={query} label="Search the skills" hint="Search" />
      {unreadable.map(({ path, problem }) => (
        <Notice tone="warn" title={`${path} is left out.`}>
          <p>{problem}</p>
        </Notice>
      ))}
      <div id="results" class="stack">
        {skills.length === 0 ? (
          <Empty title="No skill matches">
            <p>
              Search looks at each one's name, category and text. <a href="/skills">Show them all</a>.
            </p>
          </Empty>
        ) : (
          <Table label="Skills">
            <thead>
              <tr>
                <th>Skill</th>
                <th class="optional">Category</th>
                <th class="optional">Layer</th>
              </tr>
            </thead>
            <tbody>
              {skills.map(({ name, description, category, layer, own }) => (
                <tr>
                  <td class="lead">
                    <a href={`/skills/${encodeURIComponent(name)}`}>{name}</a> {own && <Badge word="the lab's own" />}
                    <small>{description}</small>
                  </td>
                  <td class="optional res-unbroken">{category}</td>
                  <td class="optional muted">{layer}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        )}
        <Pager {...paging} />
      </div>
    </ResourcePage>
  );
}

export function SkillPage({ name, description, category, layer, own, text, files, file }: SkillView) {
  const link = useLink();
  return (
    <ResourcePage tab="skills" title={name}>
      <article class="stack res-text">
        <Heading title={name} note={description} />
        <p class="row">
          <Badge word={category} />
          <Badge word={layer && `${layer} layer`} />
          {own && <Badge word="the lab's own" />}
        </p>
        {files.length > 0 && (
          <nav class="row" aria-label="Its files">
            {["", ...files].map((one) =>
              one === (file ?? "") ? (
                <strong>{one || "SKILL.md"}</strong>
              ) : (
                <a href={link({ file: one })}>{one || "SKILL.md"}</a>
              ),
            )}
          </nav>
        )}
        {!file || /\.md$/i.test(file) ? <Markdown text={text} /> : <pre>{text}</pre>}
      </article>
    </ResourcePage>
  );
}
