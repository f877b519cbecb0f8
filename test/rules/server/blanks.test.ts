import rule from "../../../rules/server/invalid-pod-setting.js";
import { ruleCases } from "../../support/rule-cases.js";

const onNode = (name) => `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  nodeName: ${name}
  containers:
    - name: web
      image: web:1
`;

ruleCases(rule, {
  invalid: {
    "a value that repeats its key, without tidying it": { files: onNode("nodeName"), findings: [{ fix: "none" }] },
    "a name in the wrong case": { files: onNode("Worker"), findings: [{ fix: "unsafe" }], fixed: onNode("worker") },
  },
});
