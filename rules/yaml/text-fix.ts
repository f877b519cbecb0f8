import type { TextFix } from "../../src/rule/definition.js";
import type { Remedy } from "../../src/rule.js";
import type { Mend } from "../../src/yaml/document.js";

export function remedyFrom(mend: Mend | undefined, noFix: string): Remedy<TextFix> {
  if (!mend) return { noFix };
  const { title, guess, splices } = mend;
  return { fix: { title, safety: guess === undefined ? "safe" : { unsafe: guess }, splices } };
}
