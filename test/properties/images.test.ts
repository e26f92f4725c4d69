import { expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { folderOf, pngOf, readPath } from "../support/data-files.ts";
import { damaged, holds } from "./support.ts";

const COUNT = 40;
const nameOf = (index: number) => `${index < COUNT / 2 ? "fern" : "moss"}/${String(index).padStart(2, "0")}.png`;

async function imagesIn(folder: string) {
  const { data } = await readPath(folder);
  if (data.task !== "image-classification" || !("pixels" in data)) throw new Error("It was not read as images");
  return { ...data, bytes: [...Buffer.from(data.pixels, "base64")] };
}

holds(
  "the pixels of small images read back, with white where they are transparent",
  fc.record({
    width: fc.integer({ min: 1, max: 9 }),
    height: fc.integer({ min: 1, max: 9 }),
    channels: fc.integer({ min: 1, max: 4 }),
    step: fc.integer({ min: 1, max: 250 }),
  }),
  async ({ width, height, channels, step }) => {
    const shades = channels > 2 ? 3 : 1;
    const hidden = (x: number, y: number) => channels % 2 === 0 && (x + y) % 3 === 2;
    const colour = (index: number, x: number, y: number) =>
      Array.from({ length: shades }, (_, shade) => (index * 5 + (x + y * width) * step + shade * 60) % 256);
    const opacity = (x: number, y: number) => (channels % 2 === 0 ? [hidden(x, y) ? 0 : 255] : []);
    const indexes = [...Array(COUNT).keys()];
    const folder = folderOf(
      indexes.map((index) => [
        nameOf(index),
        pngOf(width, height, (x, y) => [...colour(index, x, y), ...opacity(x, y)]),
      ]),
    );
    const places = [...Array(width * height).keys()].map((at) => [at % width, Math.floor(at / width)] as const);
    const seen = (index: number) =>
      places.flatMap(([x, y]) => colour(index, x, y).map((value) => (hidden(x, y) ? 255 : value)));
    const { shape, bytes } = await imagesIn(folder);
    expect([shape, bytes]).toEqual([[height, width, shades], indexes.flatMap(seen)]);
  },
  { runs: 15 },
);

const drawn = (index: number) => pngOf(8, 8, (x, y) => [index * 6, x * 30, y * 30]);
const folder = folderOf([...Array(COUNT).keys()].map((index) => [nameOf(index), drawn(index)]));
const FORMATS = {
  PNG: drawn(0),
  JPEG: await new Bun.Image(drawn(0)).jpeg().bytes(),
  WebP: await new Bun.Image(drawn(0)).webp().bytes(),
};

for (const [format, valid] of Object.entries(FORMATS)) {
  holds(
    `a damaged ${format} file is read or left out, and every other image keeps its label`,
    damaged(valid),
    async (content) => {
      writeFileSync(join(folder, nameOf(0)), content);
      const { shape, bytes, target } = await imagesIn(folder);
      const size = shape[0] * shape[1] * shape[2];
      expect(bytes).toHaveLength(size * target.values.length);
      const others = target.values.map((label, row) => [label, bytes[row * size]]).slice(1 - COUNT);
      expect(others).toEqual([...Array(COUNT).keys()].slice(1).map((index) => [nameOf(index).slice(0, 4), index * 6]));
    },
    { runs: 25 },
  );
}
