import { expect, it } from "vitest";
import { RULE_FAMILIES } from "../../../rules/registry.js";
import { lintFiles } from "../../support/lint-files.js";
import { block, specOf } from "./cases.js";

async function messagesFor(files) {
  const { report } = await lintFiles(files, {
    rules: RULE_FAMILIES["What the API server refuses"].map(({ id }) => id),
  });
  expect([...report.failures, ...report.unchecked]).toEqual([]);
  return report.findings.map(({ message }) => message);
}

const POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n    - name: a\n      image: b\n";
const SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\nspec:\n";
const either = (first, second) => `{% if a %}\n${first}\n{% else %}\n${second}\n{% endif %}\n`;
const both = (first, second) => `{% if a %}\n${first}\n{% endif %}\n{% if not a %}\n${second}\n{% endif %}\n`;

it.each([either, both])("sees no conflict between the branches of a template (%#)", async (branches) => {
  const reference = "          valueFrom: {secretKeyRef: {name: a, key: b}}";
  const files = {
    "sources.yaml.j2": `${POD}      env:\n        - name: A\n${branches("          value: a", reference)}`,
    "names.yaml.j2": `${POD}      env:\n${branches("        - {name: A, value: a}", "        - {name: A, value: b}")}`,
    "ports.yaml.j2": `${SERVICE}  ports:\n${branches("    - port: 80", "    - port: 443")}`,
  };
  expect(await messagesFor(files)).toEqual([]);
});

it("takes nothing for missing that an expression may supply", async () => {
  const mount = "      volumeMounts: [{name: data, mountPath: /data}]\n";
  expect(await messagesFor({ "a.yaml.j2": `${POD}${mount}  volumes:\n    {{ volumes }}\n` })).toEqual([]);
});

it("judges a key whose value is an expression", async () => {
  const files = { "a.yaml.j2": `${POD}      resources:\n        limits:\n          mem: {{ limit }}\n` };
  expect(await messagesFor(files)).toEqual([expect.stringContaining('"mem" has no domain')]);
});

it.each([
  ["a misspelt type", `${SERVICE}  Type: NodePort\n  ports: [{port: 80, nodePort: 30080}]\n`],
  ["misplaced volumes", `${POD}      volumeMounts: [{name: a, mountPath: /a}]\n      volumes: [{name: a}]\n`],
])("leaves %s to the schema rules, and draws nothing from the field's absence", async (_, text) => {
  expect(await messagesFor(text)).toEqual([]);
});

it("blames the pods of a custom workload, and lets it go without a template", async () => {
  const rollout = (body) => block(specOf("argoproj.io/v1alpha1", "Rollout")(body));
  const files = {
    "a.yaml": rollout("template: {spec: {containers: [{name: A, image: b}]}}"),
    "b.yaml": rollout("workloadRef: {kind: Deployment, name: web}"),
  };
  expect(await messagesFor(files)).toEqual([expect.stringContaining("refuses the pods of this Rollout")]);
});
