import { defineTextRule } from "../../src/rule.js";
import type { MapEntry } from "../../src/yaml/document.js";
import {
  haveSameValue,
  repeatedEntries,
  runTogetherObjects,
  underSameConditions,
  writtenMaps,
} from "../../src/yaml/lost-entries.js";
import { joinEntries } from "./join-entries.js";

export default defineTextRule({
  id: "duplicate-key",
  severity: "warning",
  summary: "A map must hold each key once.",
  why: `kubectl keeps the last value of a repeated key and drops the others without a warning, so a second \`env\` or
\`securityContext\` discards the first. Kustomize and Flux refuse the file.

Dropping a repeat whose value is equal is safe. Otherwise the fix is unsafe: it merges maps and lists, and of two
scalars it keeps the last. In a template, keys under unrelated conditions are left alone, since they may never be
written together.`,
  example: `apiVersion: v1
kind: Namespace
metadata:
  labels:
    team: shop
  name: shop
  labels:
    tier: web
`,
  checkText({ document, report }) {
    if (!document.repeatsKeys) return;
    const tree = document.tree();
    if (runTogetherObjects(document, tree).length > 0) return;

    for (const { map, path } of writtenMaps(tree)) {
      for (const entries of repeatedEntries(document, map)) {
        const [first, second] = entries as [MapEntry, MapEntry];
        const areEqual = entries.every(({ value }) => haveSameValue(document, first.value, value));
        const effect = areEqual ? " with the same value" : ", and kubectl keeps only its last value, without a warning";
        report({
          at: second.key,
          path: [...path, first.name],
          message: `the key ${JSON.stringify(first.name)} is repeated${effect}`,
          related: [{ at: first.key, message: "first set here" }],
          ...(underSameConditions(document, entries)
            ? joinEntries(document, path, entries, areEqual)
            : { noFix: "Write the key once, and put the template condition inside it." }),
        });
      }
    }
  },
});
