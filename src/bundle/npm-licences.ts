import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The packages that the product depends on. It reads `node_modules`, so it is imported as a macro, and runs in the build. */
export function npmLicences(): { name: string; licence: string | null }[] {
  const root = join(import.meta.dir, "..", "..");
  const locate = (name: string, from: string): string[] => {
    const folder = join(from, "node_modules", name);
    if (existsSync(join(folder, "package.json"))) return [folder];
    return from === root ? [] : locate(name, dirname(from));
  };
  const folders = new Set([root]);
  const licences = new Map<string, string | null>();
  for (const folder of folders) {
    const { name, version, license, dependencies, optionalDependencies } = JSON.parse(
      readFileSync(join(folder, "package.json"), "utf8"),
    );
    licences.set(`${name} ${version}`, typeof license === "string" ? license : null);
    for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies })) {
      for (const found of locate(dependency, folder)) folders.add(found);
    }
  }
  return [...licences].map(([name, licence]) => ({ name, licence })).sort((a, b) => (a.name < b.name ? -1 : 1));
}
