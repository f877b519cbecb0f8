import rule from "../../../rules/schema/invalid-enum-value.js";
import { ruleCases } from "../../support/rule-cases.js";
import { inContainer, pod, withoutFix } from "./manifests.js";

const policy = (value) => `imagePullPolicy: ${value}`;
const mount = "volumeMounts:\n  - name: a\n    mountPath: /a";

ruleCases(rule, {
  valid: {
    "an empty string, which takes the default": pod(policy('""')),
    "a placeholder": pod(policy("${POLICY}")),
    "an operator of the newest releases": pod("", "tolerations: [{key: a, operator: Gt, value: '1'}]"),
  },
  invalid: {
    "the wrong case": inContainer(policy("always"), policy("Always"), "safe", {
      message: "Always, IfNotPresent or Never",
    }),
    "other separators": inContainer(policy("if-not-present"), policy("IfNotPresent")),
    "a misspelling": inContainer(policy("IfNotPresnet"), policy("IfNotPresent")),
    "a value that only starts alike": inContainer(policy("IfNotExists"), policy("IfNotPresent"), "unsafe"),
    "a short value one letter off": inContainer("ports: [{protocol: UDS}]", "ports: [{protocol: UDP}]", "unsafe"),
    "an empty string where it is a value": inContainer(`${mount}\n    mountPropagation: ""`, mount),
    "a value like no other": withoutFix(pod(policy("Sometimes"))),
  },
});
