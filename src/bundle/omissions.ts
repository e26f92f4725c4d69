/** What `--without` can leave out of a bundle. */
export const OMISSIONS = [
  "executable",
  "models",
  "embedder",
  "layers",
  "wheelhouse",
  "built-in-data",
  "data",
  "library",
  "skills",
  "definitions",
] as const;
export type Omission = (typeof OMISSIONS)[number];
