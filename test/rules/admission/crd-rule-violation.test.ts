import rule from "../../../rules/admission/crd-rule-violation.js";
import { ruleCases } from "../../support/rule-cases.js";

const crd = (rules, more = "") => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.example.com}
spec:
  group: example.com
  names: {kind: Backup, plural: backups}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, x-kubernetes-validations: [{rule: "false"}]}
            spec:
              type: object
              ${more}
              x-kubernetes-validations: ${JSON.stringify(rules)}
              properties:
                keep: {type: integer}
                most: {type: integer, default: 7}
                storage-class: {type: string, enum: [fast, slow]}
`;
const backup = (spec) => `apiVersion: example.com/v1\nkind: Backup\nmetadata:\n  name: nightly\nspec:\n  ${spec}\n`;
const files = (spec, rules, { more, name = "app/backup.yaml" } = {}) => ({
  [name]: backup(spec),
  "crds/backup.yaml": crd(rules, more),
});
const FEW = [{ rule: "self.keep <= self.most", message: "too many" }];
const FAST = [{ rule: "self.storage__dash__class == 'fast'" }];

ruleCases(rule, {
  valid: {
    "an object that meets the rules": { files: files("keep: 7", FEW) },
    "an object without a CRD": backup("keep: 8"),
    "a transition rule": { files: files("keep: 8", [{ rule: "self.keep < oldSelf.keep" }]) },
    "a status, which a create drops": { files: files("keep: 1\nstatus: {}", FEW) },
    "a templated value": { files: files("keep: {{ keep }}", FEW, { name: "backup.yaml.j2" }) },
    "a default that a template may override": {
      files: files("keep: 8\n  {{ more }}", FEW, { name: "backup.yaml.j2" }),
    },
    "a wrong type, which is the schema's to report": { files: files("keep: many", FEW) },
    "a value outside the enum, which is the schema's to report": { files: files("storage-class: fats", FAST) },
    "a missing required field, which is the schema's to report": {
      files: files("most: 1", FEW, { more: "required: [keep]" }),
    },
    "malformed rules": { files: files("keep: 8", [7, { rule: [] }, { rule: "self.(" }]) },
  },
  invalid: {
    "the field that the rule guards": {
      files: files("keep: 8", FEW),
      findings: [{ file: "app/backup.yaml", path: "spec", message: "the CRD refuses this: too many", fix: "none" }],
    },
    "the rule's fieldPath": {
      files: files("keep: 8", [{ ...FEW[0], fieldPath: ".keep" }]),
      findings: [{ path: "spec.keep", line: 6 }],
    },
    "a rule that cannot be evaluated, as the server does": {
      files: files("most: 1", FEW),
      findings: [{ message: "no such key: keep" }],
    },
    "a rule whose own variable is called oldSelf": {
      files: files("keep: 8", [{ rule: "[1].all(oldSelf, oldSelf > 1)" }]),
    },
    "a value that the rule names": {
      files: files("storage-class: slow # cheap", FAST),
      findings: [{ fix: "unsafe" }],
      fixed: backup("storage-class: fast # cheap"),
    },
    "a named value behind a guard": {
      files: files("keep: 8", [{ rule: "!has(self.keep) || self.keep == 3" }]),
      findings: [{ fix: "unsafe" }],
      fixed: backup("keep: 3"),
    },
  },
});
