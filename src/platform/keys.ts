const VARIABLES = ["RESEARCH_API_KEY", "RESEARCH_OPENALEX_KEY", "RESEARCH_SEMANTIC_SCHOLAR_KEY"];

/** The keys that `takeKeys` took. Only the settings and the queue's owner are given them. */
export const takenKeys: NodeJS.ProcessEnv = {};

/** Takes the keys out of `process.env`, so that no child that is given that gets them. */
export function takeKeys(): void {
  for (const name of VARIABLES) {
    if (name in process.env) takenKeys[name] = process.env[name];
    delete process.env[name];
  }
}
