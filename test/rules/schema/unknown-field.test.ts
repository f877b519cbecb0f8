import { expect, it } from "vitest";
import rule from "../../../rules/schema/unknown-field.js";
import { lintFiles } from "../../support/lint-files.js";
import { ruleCases } from "../../support/rule-cases.js";
import { widget, widgetCrd } from "../../support/widgets.js";
import { becomes, inContainer, object, pod, withoutFix } from "./manifests.js";

const sized = (spec) => ({
  "crd.yaml": widgetCrd("{type: object, properties: {size: {type: integer}}}"),
  "a.yaml": widget(spec),
});
const oldDeployment = (line) => object("extensions/v1beta1", "Deployment", `spec:\n  ${line}`);
const budget = (selector) => object("policy/v1", "PodDisruptionBudget", `spec:\n  selector:\n${selector}`);

ruleCases(rule, {
  valid: {
    "fields of the newest releases": pod("", "schedulingGroup: {podGroupName: a}\nworkloadRef: {name: a, podGroup: b}"),
    "SOPS' own key": object("v1", "Secret", "sops: {version: 3.9.0}"),
    "a key that a script fills in": pod("${EXTRA}: x"),
    "a merge patch's directives": pod("$patch: replace"),
    "what a removed version had": oldDeployment("rollbackTo: {revision: 1}"),
    "an old Ingress backend": object(
      "extensions/v1beta1",
      "Ingress",
      "spec: {backend: {serviceName: a, servicePort: 80}}",
    ),
    "an old autoscaler's metrics": object(
      "autoscaling/v2beta1",
      "HorizontalPodAutoscaler",
      "spec: {metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}]}",
    ),
    "a custom resource with no CRD": widget("{sise: 1}"),
  },
  invalid: {
    "a key in the wrong case": inContainer("imagepullpolicy: Always", "imagePullPolicy: Always", "safe", {
      path: "spec.containers[0].imagepullpolicy",
      line: 9,
    }),
    "a key in snake case": inContainer("working_dir: /app", "workingDir: /app"),
    "a misspelt key": inContainer(
      "resources:\n  request: # least\n    cpu: 1",
      "resources:\n  requests: # least\n    cpu: 1",
    ),
    "a key that lacks a word": inContainer("ports:\n  - port: 80", "ports:\n  - containerPort: 80", "unsafe"),
    "a misspelt privilege": inContainer(
      "securityContext:\n  priviledged: true",
      "securityContext:\n  privileged: true",
      "unsafe",
    ),
    "a misspelling beside the real field": withoutFix(pod("args: [a]\narg: [b]")),
    "a misspelt repeat": inContainer("args: [a]\narg: [a]", "args: [a]"),
    "entries beside their empty map": inContainer(
      "resources:\n  limits:\n  memory: 1Gi # peak\n  cpu: 1",
      "resources:\n  limits:\n    memory: 1Gi # peak\n    cpu: 1",
      "safe",
      { message: "memory and cpu belong under resources.limits" },
    ),
    "an entry that is also a field elsewhere": becomes(
      object("v1", "ReplicationController", "spec:\n  selector:\n  name: web\n  template:\n    metadata: {}"),
      object("v1", "ReplicationController", "spec:\n  selector:\n    name: web\n  template:\n    metadata: {}"),
    ),
    "a field whose parent is not written": inContainer("limits:\n  cpu: 1", "resources:\n  limits:\n    cpu: 1"),
    "a field indented too far": becomes(pod("nodeSelector:\n  disk: ssd"), pod("", "nodeSelector:\n  disk: ssd")),
    "a misplaced field with a wrong value": becomes(pod("", "imagePullPolicy: Often"), pod("imagePullPolicy: Often")),
    "a field indented too little": becomes(pod("", "env:\n  - name: A"), pod("env:\n  - name: A")),
    "a field indented into a map with free keys": inContainer(
      "resources:\n  limits:\n    cpu: 2\n    requests:\n      cpu: 1",
      "resources:\n  limits:\n    cpu: 2\n  requests:\n    cpu: 1",
    ),
    "a selector without matchLabels": becomes(
      budget("    app: web\n    tier: a"),
      budget("    matchLabels:\n      app: web\n      tier: a"),
    ),
    "a field of another kind": inContainer("serviceName: web", "", "unsafe"),
    "a null field, as a warning": inContainer("colour:", "", "safe", { severity: "warning" }),
    "a field that the target release lacks": {
      ...becomes(pod("", "hostnameOverride: a"), pod(), "unsafe", { message: "before Kubernetes 1.34" }),
      config: { kubernetesVersion: "1.33" },
    },
    "a key that every JavaScript object has": inContainer("constructor: a", "", "unsafe"),
    "a misspelling on a removed version": becomes(oldDeployment("replica: 2"), oldDeployment("replicas: 2")),
    "a misspelt key with a templated value": becomes(
      { "a.yaml.j2": pod("workinDir: {{ dir }}") },
      { "a.yaml.j2": pod("workingDir: {{ dir }}") },
    ),
    "a misspelling in a custom resource": becomes(sized("{sise: 1}"), sized("{size: 1}")),
  },
});

it.each([
  ["misspelt", pod().replace("containers:", "contaners:")],
  ["misplaced", pod().replace("      image", "  image")],
])("is the only finding for a required field that is %s", async (_title, text) => {
  const { report } = await lintFiles({ "a.yaml": text });
  expect(report.findings.map((finding) => finding.rule)).toEqual(["unknown-field"]);
});
