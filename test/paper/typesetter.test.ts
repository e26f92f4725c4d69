import { expect, test } from "bun:test";
import { Typesetter } from "../../src/paper/typesetter.ts";

test("a layout that Typst cannot tag is written without tags", async () => {
  const typesetter = await Typesetter.open();
  const written = (width: string) => {
    const source = `#set text(hyphenate: true)\n#block(width: ${width})[#link("a")[count]ing]`;
    return Buffer.from(typesetter.pdf(typesetter.compile(source, {}))).toString("latin1");
  };
  expect(written("5cm")).toContain("/StructTreeRoot");
  expect(written("1.2cm")).toStartWith("%PDF-");
  expect(written("1.2cm")).not.toContain("/StructTreeRoot");
});
