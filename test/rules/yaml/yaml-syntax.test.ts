import rule from "../../../rules/yaml/yaml-syntax.js";
import { ruleCases } from "../../support/rule-cases.js";

const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n";
const OTHER = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n";

/** `line` counts from the first line after the head. */
const slip = (written, fixed, { line, ...finding }) => ({
  files: HEAD + written,
  findings: [{ line: line + 4, fix: fixed === undefined ? "none" : "safe", ...finding }],
  ...(fixed !== undefined && { fixed: HEAD + fixed }),
});
const data = (written, fixed, finding = {}) =>
  slip(`data:\n  ${written}\n`, fixed && `data:\n  ${fixed}\n`, { line: 2, ...finding });

ruleCases(rule, {
  valid: {
    "empty documents and end markers": `---\n${HEAD}...\n--- # next\n---\nnull\n`,
    "an under-indented quoted value": `${HEAD}data:\n  config: '{\n}'\n`,
    "tabs inside a block scalar": `${HEAD}data:\n  Makefile: |\n    all:\n    \techo\n`,
    "broken YAML that is not a manifest": "name: [\n",
    "a broken template": { files: { "web.yaml.j2": `${HEAD}data:\n  a: {{ a }}\n   b: [\n` } },
    "a placeholder for more documents": `${HEAD}---\n\${EXTRA_OBJECTS}\n`,
  },
  invalid: {
    "a tab": slip("data:\n\ta: b\n", "data:\n  a: b\n", { line: 2, message: "a tab is used" }),
    "a no-break space after a colon": slip("data:\n  a:\u00a0b\u00a0c\n  d: e\n", "data:\n  a: b\u00a0c\n  d: e\n", {
      line: 2,
      message: "a no-break space",
    }),
    "Markdown fences": {
      files: `\`\`\`yaml\n${HEAD}\`\`\`\n`,
      findings: [{ line: 1, message: "a Markdown fence", fix: "safe" }],
      fixed: HEAD,
    },
    "tabs throughout, but for a block scalar's": slip(
      "\tlabels:\n\t\tapp: web\ndata:\n\ta: b\nscript: |\n  x\n  \ty\n",
      "  labels:\n    app: web\ndata:\n  a: b\nscript: |\n  x\n  \ty\n",
      { line: 1 },
    ),
    "a tab that could be either level": slip("  labels:\n    a: b\n\tc: d\n", "  labels:\n    a: b\n    c: d\n", {
      line: 3,
      fix: "unsafe",
    }),
    "tabs on blank lines": slip('data:\n  a: "b"\n\t\n  c: d\n\t\n', 'data:\n  a: "b"\n\n  c: d\n\n', { line: 3 }),
    "a tab after a dash": slip("list:\n-\ta\n", "list:\n- a\n", { line: 2 }),
    "a stray indent": slip("   namespace: shop # here\n", "  namespace: shop # here\n", {
      line: 1,
      message: "indentation",
    }),
    "a stray indent on the line above": slip("data:\n   a: b\n  c: d\n", "data:\n  a: b\n  c: d\n", { line: 2 }),
    "a line between two levels": slip("  labels:\n    a: b\n   c: d\n", "  labels:\n    a: b\n    c: d\n", {
      line: 3,
      fix: "unsafe",
    }),
    "no space before a block scalar": data("a:|\n    text\n  b: c", "a: |\n    text\n  b: c", { message: "no space" }),
    "no colon": slip("data\n  a: b\n", "data:\n  a: b\n", { line: 1, message: "no colon" }),
    "an open quote": data('a: "b\n  c: "d"', 'a: "b"\n  c: "d"', { message: "never closed" }),
    "mismatched quotes": data(`a: "b'`, 'a: "b"'),
    "an open bracket": data("a: [b, c\n  d: e", "a: [b, c]\n  d: e"),
    "a missing comma": data('a: ["b" "c"]', 'a: ["b", "c"]'),
    "a comma after a value": data('a: "b",\n  c: d', 'a: "b"\n  c: d'),
    "a colon in a sentence": data("a: it's a note: this", "a: 'it''s a note: this'"),
    "a colon that may follow a key": data("a: note: this", "a: 'note: this'", { fix: "unsafe" }),
    "a value that starts with a star": data("a: *.example.com", "a: '*.example.com'"),
    "an unknown escape": data('a: "\\d+"', 'a: "\\\\d+"'),
    "an escaped slash": data('a: "b\\/c\\/d"', 'a: "b/c/d"'),
    "a question mark in brackets": data("a: [/b?c=1, :80]", "a: ['/b?c=1', ':80']"),
    "a null key": data("~: a", "'~': a"),
    infinity: data("a: .inf", "a: '.inf'", { fix: "unsafe" }),
    "a dot in an anchor": data("a: &b.c d\n  e: *b.c", "a: &b_c d\n  e: *b_c"),
    "a control character in quotes": data('a: "\x1b[0m"', 'a: "\\u001b[0m"'),
    "a control character in a plain value": data("a: b\x08c", "a: bc", { fix: "unsafe" }),
    "two slips": slip("   namespace: shop\ndata:\n  a: b\n  c:d\n", "  namespace: shop\ndata:\n  a: b\n  c: d\n", {
      line: 1,
    }),
    "text after the separator": slip(`--- second\n${OTHER}`, `--- # second\n${OTHER}`, { line: 1 }),
    "a row of dashes": slip(`-----\n${OTHER}`, `---\n${OTHER}`, { line: 1 }),
    "two dashes": slip(`--\n${OTHER}`, `---\n${OTHER}`, { line: 1 }),
    "an object on the separator's line": slip(`---${OTHER}`, `---\n${OTHER}`, { line: 1 }),
    "a directive": { files: `%YAML 1.1\n---\n${HEAD}`, findings: [{ line: 1, fix: "safe" }], fixed: `---\n${HEAD}` },
    "an end marker with nothing to end": slip("---\n...\n", "---\n", { line: 2 }),
    "an empty map": slip("---\n{}\n", "---\n", { line: 2, message: "an empty map" }),
    "prose between objects": slip("---\nThe end\n", "---\n# The end\n", { line: 2, fix: "unsafe" }),
    "a list of objects": {
      files: "- apiVersion: v1\n  kind: Namespace\n",
      findings: [{ line: 1, message: "a list", fix: "safe" }],
      fixed: "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Namespace\n",
    },
    "an alias with no anchor": data("a: *b", undefined, { message: "names no anchor" }),
    "a certificate that lost its indent": slip("-----BEGIN CERTIFICATE-----\nMIIB\n", undefined, { line: 1 }),
    "a merge conflict": slip("<<<<<<< HEAD\na: b\n=======\na: c\n>>>>>>> main\n", undefined, {
      line: 1,
      message: "merge conflict",
    }),
  },
});
