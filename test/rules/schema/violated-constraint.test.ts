import rule from "../../../rules/schema/violated-constraint.js";
import { ruleCases } from "../../support/rule-cases.js";
import { widget, widgetCrd } from "../../support/widgets.js";
import { becomes, object, withoutFix } from "./manifests.js";

const files = (schema, spec, name = "a.yaml") => ({ "crd.yaml": widgetCrd(schema), [name]: widget(spec) });
const mended = (schema, from, to, fix) => becomes(files(schema, from), files(schema, to), fix);
const EITHER =
  "{type: object, oneOf: [{required: [a]}, {required: [b]}], properties: {a: {type: string}, b: {type: string}}}";

ruleCases(rule, {
  valid: {
    "a placeholder under a pattern": { files: files("{type: string, pattern: '^[a-z]+$'}", "${NAME}") },
    "a choice that a template may make": { files: files(EITHER, "\n  c: x\n  {{ choice }}", "a.yaml.j2") },
    "base64 over several lines": { files: files("{type: string, format: byte}", '"YWJj\\nYQ==\\n"') },
    "a pattern that RE2 refuses": { files: files("{type: string, pattern: '(?=b)'}", "a") },
  },
  invalid: {
    "a number below its minimum": mended("{type: integer, minimum: 1}", "0", "1", "unsafe"),
    "a number at an exclusive maximum": mended(
      "{type: integer, maximum: 5, exclusiveMaximum: true}",
      "5",
      "4",
      "unsafe",
    ),
    "a string in the wrong case": mended("{type: string, pattern: '^[a-z]+$'}", "Abc", "abc", "unsafe"),
    "a repeat in a set": mended(
      "{type: array, x-kubernetes-list-type: set, items: {type: string}}",
      "[a, b, a]",
      "[a, b]",
      "safe",
    ),
    "both of two choices": withoutFix(files(EITHER, "{a: x, b: x}"), { message: "exactly one of a and b" }),
    "a string on which its pattern would backtrack for ever": withoutFix(
      files("{type: string, pattern: '^(a+)+$'}", `${"a".repeat(200)}b`),
    ),
    "an overflow in a built-in kind": withoutFix(
      object("v1", "ReplicationController", "spec: {replicas: 2147483648}"),
      { message: "32 bits" },
    ),
  },
});
