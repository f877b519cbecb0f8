import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { describe, it } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../..");
export const CORPUS = resolve(ROOT, "../shared/corpus");
export const SERVER_FIXTURES = join(ROOT, "test/fixtures/apiserver");

const isInstalled = (program) =>
  (process.env.PATH ?? "").split(delimiter).some((dir) => existsSync(join(dir, program)));

/** A suite that needs programs, or "corpus". Without them it skips with the reason, which .ci/run counts as failure. */
export function describeWith(needs, title, body) {
  const missing = needs.filter((need) => (need === "corpus" ? !existsSync(CORPUS) : !isInstalled(need)));
  if (missing.length === 0) describe(title, body);
  else it(title, ({ skip }) => skip(`needs ${missing.join(", ").replace("corpus", CORPUS)}`));
}
