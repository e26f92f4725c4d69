// The product's executable, with one more command: `__watch FILE` runs a study and writes where its time went.
const [command, file] = process.argv.slice(2);

if (command === "__watch" && file) {
  const { watchStudy } = await import("./watched-study.ts");
  await Bun.write(file, JSON.stringify(await watchStudy()));
} else {
  await import("../../src/main.ts");
}

export {};
