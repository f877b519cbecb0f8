import contentAfterDocumentEnd from "../../../rules/yaml/content-after-document-end.js";
import lateMergeKey from "../../../rules/yaml/late-merge-key.js";
import missingDocumentSeparator from "../../../rules/yaml/missing-document-separator.js";
import { ruleCases } from "../../support/rule-cases.js";

const object = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const [A, B, C] = ["a", "b", "c"].map(object);
const mended = (files, fixed, finding = {}) => ({ files, fixed, findings: [{ fix: "safe", ...finding }] });
const unmended = (files) => ({ files, findings: [{ fix: "none" }] });

ruleCases(missingDocumentSeparator, {
  valid: {
    "separated objects": `${A}---\n${B}`,
    "a repeated kind": `${A}kind: ConfigMap\n`,
    "a repeated head with no object under it": `apiVersion: v1\nkind: ConfigMap\n${A}`,
    "a version for each branch": {
      files: { "a.yaml.j2": `{% if x %}\n${A}{% else %}\n${B}{% endif %}\n` },
    },
  },
  invalid: {
    "two objects": mended(`${A}\n# About b\n${B}`, `${A}\n---\n# About b\n${B}`, { line: 7 }),
    "three objects": mended(A + B + C, `${A}---\n${B}---\n${C}`, { message: "2 objects" }),
    "an object that starts with its kind": mended(
      `${A}kind: Namespace\napiVersion: v1\nmetadata: {name: b}\n`,
      `${A}---\nkind: Namespace\napiVersion: v1\nmetadata: {name: b}\n`,
    ),
    "sorted keys, the second object with data": mended(
      `${A}apiVersion: v1\ndata: {}\nkind: Secret\n`,
      `${A}---\napiVersion: v1\ndata: {}\nkind: Secret\n`,
    ),
    "files joined with no final newline": mended(`${A.trimEnd()}---\n${B}`, `${A}---\n${B}`),
    "an indented separator": mended(`${A}    ---\n${B}`, `${A}---\n${B}`),
    "an alias of the other object's anchor": unmended(object("&n a") + object("*n")),
    "an object under a condition": unmended({ "a.yaml.j2": `${A}{% if x %}\n${B}{% endif %}\n` }),
  },
});

ruleCases(contentAfterDocumentEnd, {
  valid: {
    "end markers before separators": `${A}... # done\n# note\n...\n---\n${B}...\n`,
    "dots in a block scalar": `${A}data:\n  a: |\n    ...\n    b\n`,
  },
  invalid: {
    "a lost object": mended(`${A}... # next\n${B}`, `${A}--- # next\n${B}`, { line: 5 }),
    "two lost objects": mended(`${A}...\n${B}...\n${C}...\n`, `${A}---\n${B}---\n${C}...\n`),
    "lost fields": mended(`${A}...\ndata:\n  a: b\n`, `${A}data:\n  a: b\n`, { fix: "unsafe" }),
    prose: unmended(`${A}...\nand so on\n`),
  },
});

const BASE = `${A}  labels: &base\n    a: b\n    c: d\n`;

ruleCases(lateMergeKey, {
  valid: {
    "a merge ahead of the keys": `${BASE}data:\n  <<: *base\n  a: own\n`,
    "a late merge that changes nothing": `${BASE}data:\n  a: b\n  e: f\n  <<: *base\n`,
    "a shell's here-document": `${A}data:\n  a: |\n    cat <<: x\n`,
  },
  invalid: {
    "a late merge": mended(
      `${BASE}data:\n  e: f\n  a: own\n  <<: *base # shared\n  g: h\n`,
      `${BASE}data:\n  e: f\n  <<: *base # shared\n  a: own\n  g: h\n`,
      { line: 11, message: '"a"', fix: "unsafe" },
    ),
    "one in a list item": mended(`${BASE}list:\n- a: own\n  <<: *base\n`, `${BASE}list:\n- <<: *base\n  a: own\n`, {
      fix: "unsafe",
    }),
    "one in flow style": mended(`${BASE}data: {a: own, <<: *base}\n`, `${BASE}data: {<<: *base, a: own}\n`, {
      fix: "unsafe",
    }),
    "one whose anchor is among the keys": unmended(`${A}data:\n  a: own\n  b: &b {a: c}\n  <<: *b\n`),
  },
});
