import type { Edit } from "../model/edit.js";
import type { Remedy } from "./definition.js";

export function safeFix(title: string, ...edits: Edit[]): Remedy {
  return { fix: { title, safety: "safe", edits } };
}

/** The risk may be a clause. It is printed as a sentence, in which a field's name such as `maxSurge` keeps its case. */
export function unsafeFix(title: string, risk: string, ...edits: Edit[]): Remedy {
  const sentence = risk.endsWith(".") ? risk : `${risk.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}.`;
  return { fix: { title, safety: { unsafe: sentence }, edits } };
}
