import rule from "../../../rules/schema/missing-field.js";
import { ruleCases } from "../../support/rule-cases.js";
import { widget, widgetCrd } from "../../support/widgets.js";
import { becomes, inContainer, object, pod, withoutFix } from "./manifests.js";

const modeCrd = widgetCrd("{type: object, required: [mode], properties: {mode: {type: string, enum: [Fast]}}}");
const withMode = (spec) => ({ "crd.yaml": modeCrd, "a.yaml": widget(spec) });

ruleCases(rule, {
  valid: {
    "a field that the server defaults": object(
      "rbac.authorization.k8s.io/v1",
      "RoleBinding",
      "roleRef: {kind: Role, name: a}",
    ),
    "a CRD without a status": widgetCrd(),
    "a CRD's empty status": widgetCrd(undefined, (crd) => {
      crd.status = { acceptedNames: { kind: "", plural: "" } };
    }),
    "a removed version without what its successor needs": object(
      "networking.k8s.io/v1beta1",
      "Ingress",
      "spec: {rules: [{http: {paths: [{backend: {serviceName: a, servicePort: 80}}]}}]}",
    ),
    "a map that a template may fill": {
      files: { "a.yaml.j2": object("v1", "Pod", "spec:\n  hostname: a\n  {{ more }}") },
    },
    "a patch that deletes": object("apps/v1", "Deployment", "$patch: delete"),
  },
  invalid: {
    "a missing field": withoutFix(pod("volumeMounts:\n  - name: a"), {
      path: "spec.containers[0].volumeMounts[0].mountPath",
    }),
    "an empty string": withoutFix(pod().replace("nginx", '""'), { message: "image is empty" }),
    "an empty list": withoutFix(object("v1", "Pod", "spec: {containers: []}"), { path: "spec.containers" }),
    "a missing spec, once": withoutFix(object("batch/v1", "CronJob"), { path: "spec" }),
    "an empty item": inContainer("env:\n  - name: A\n  -", "env:\n  - name: A"),
    "an item split by a dash": inContainer(
      "volumeMounts:\n  - name: a\n  - mountPath: /a",
      "volumeMounts:\n  - name: a\n    mountPath: /a",
      "unsafe",
    ),
    "a field with one possible value": becomes(withMode("{a: 1}"), withMode("{a: 1, mode: Fast}")),
  },
});
