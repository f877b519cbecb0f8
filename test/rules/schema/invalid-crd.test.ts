import rule from "../../../rules/schema/invalid-crd.js";
import { ruleCases } from "../../support/rule-cases.js";
import { widgetCrd } from "../../support/widgets.js";
import { becomes, withoutFix } from "./manifests.js";

// Which CRDs are refused is tested against a real server in test/control-plane. These pin places and fixes.

const SPEC = "spec.versions[0].schema.openAPIV3Schema.properties.spec";
const schema = (from, to, ...rest) => becomes(widgetCrd(from), widgetCrd(to), ...rest);
const twoVersions = (storeFirst) =>
  widgetCrd(undefined, ({ spec: { versions } }) => {
    versions.unshift({ ...versions[0], name: "v2beta1", storage: storeFirst });
  });
const keyed = (more) =>
  `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, properties: {a: {type: string}}${more}}}`;

ruleCases(rule, {
  valid: {
    "a sound CRD": widgetCrd(),
    "fields named like keywords": widgetCrd("{type: object, properties: {id: {type: string}, items: {type: string}}}"),
    "a templated group": { files: { "crd.yaml.j2": widgetCrd().replace("group: example.com", "group: {{ group }}") } },
    "a schema that a template completes": {
      files: { "crd.yaml.j2": widgetCrd("{description: x}").replace("description: x", "{{ schema }}") },
    },
    "a loose schema on the removed version": widgetCrd("{}").replace("k8s.io/v1", "k8s.io/v1beta1"),
  },
  invalid: {
    "a name that is not plural.group": becomes(widgetCrd().replace("widgets.example", "widget.example"), widgetCrd()),
    "two storage versions": becomes(twoVersions(true), twoVersions(false), "unsafe", { path: "spec.versions" }),
    "a type that its keywords imply": schema(
      "{items: {type: string}}",
      "{items: {type: string}, type: array}",
      "safe",
      { path: `${SPEC}.type` },
    ),
    "a type that nothing implies": schema(
      "{description: x}",
      "{description: x, x-kubernetes-preserve-unknown-fields: true}",
      "unsafe",
    ),
    "another language's type": schema("{type: bool}", "{type: boolean}"),
    uniqueItems: schema(
      "{type: array, uniqueItems: true, items: {type: string}}",
      "{type: array, items: {type: string}, x-kubernetes-list-type: set}",
    ),
    "a default of the wrong type": schema("{type: integer, default: '1'}", "{type: integer, default: 1}"),
    "an optional list key": schema(keyed(""), keyed(", required: [a]"), "unsafe"),
    "a look-ahead": withoutFix(widgetCrd("{type: string, pattern: '^(?!a)'}"), { path: `${SPEC}.pattern` }),
    "a reference": withoutFix(widgetCrd("{$ref: '#/definitions/a'}"), { message: "$ref" }),
  },
});
