// Takes eight fixed topics to papers, one after another, and prints every outcome:
// scripts/bun bench/proof.ts EXECUTABLE HOME [FLAGS OF start]
import { resolve } from "node:path";

const TOPICS = [
  "Is Huber regression more robust to outliers than ridge?",
  "does PCA help k-nearest neighbours when there are many irrelevant features",
  "naive Bayes vs logistic regression for text classification with little training data",
  "does experience replay prevent catastrophic forgetting better than EWC",
  "Q-learning or SARSA: which learns better?",
  "Which imputation method works best when lots of values are missing?",
  "Do character n-grams make text classifiers more robust to typos?",
  "Does label smoothing improve the calibration of image classifiers?",
];
const NEEDED = 6;

const [executable, home, ...flags] = process.argv.slice(2);
if (!executable || !home) throw new Error("Give the executable, and a folder for the home.");
const env = { ...process.env, RESEARCH_HOME: resolve(home) };

function research(...args: string[]) {
  const { stdout } = Bun.spawnSync([executable as string, ...args, "--json"], { env, stderr: "inherit" });
  return JSON.parse(stdout.toString());
}

let papers = 0;
console.log("| Topic | Verdict | Standing | Verifies | Minutes | Tokens |\n|---|---|---|---|--:|--:|");
for (const topic of TOPICS) {
  const started = performance.now();
  const outcome = research("start", "--topic", topic, ...flags);
  const minutes = ((performance.now() - started) / 60_000).toFixed(1);
  const { id, state = "refused", verdict, standing, tokens = 0 } = outcome[0] ?? {};
  const verifies = state === "finished" && research("verify", id).ok;
  if (verifies && standing === "draft") papers++;
  const cells = [
    topic,
    verdict ?? "none",
    standing ?? state,
    verifies ? "yes" : "no",
    minutes,
    tokens.toLocaleString("en"),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
console.log(`\n${papers} of ${TOPICS.length} reached draft and verify.`);
process.exitCode = papers >= NEEDED ? 0 : 1;
