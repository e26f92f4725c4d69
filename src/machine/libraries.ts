const QUERY_MS = 10_000;

/** The x86-64 libraries in the loader's cache. */
export function systemLibraries(): { name: string; path: string }[] {
  const program = Bun.which("ldconfig", { PATH: `${process.env.PATH}:/sbin:/usr/sbin` });
  const listing = program
    ? Bun.spawnSync([program, "-p"], { timeout: QUERY_MS, env: process.env }).stdout.toString()
    : "";
  return [...listing.matchAll(/^\s*(\S+) \(.*x86-64.*\) => (.+)$/gm)].map(([, name = "", path = ""]) => ({
    name,
    path,
  }));
}
