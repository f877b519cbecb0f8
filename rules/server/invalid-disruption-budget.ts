import { checkCountOrPercent } from "./support/amounts.js";
import { checkLabelSelector } from "./support/labels.js";
import { serverRule } from "./support/server-rule.js";

const BOUNDS = ["minAvailable", "maxUnavailable"];

export default serverRule(
  {
    id: "invalid-disruption-budget",
    summary: "A PodDisruptionBudget has one bound, as a count or a percentage.",
    why: `\`minAvailable\` and \`maxUnavailable\` exclude each other. Each is a count or a percentage up to 100%, and a
count in quotes is neither.

Unquoting a count is safe. Dropping one of two bounds is unsafe.`,
    example: `apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 2
  maxUnavailable: 1
  selector:
    matchLabels:
      app: web
`,
  },
  {
    PodDisruptionBudget(check) {
      const spec = check.resource.at("spec");
      check.atMostOne(spec, BOUNDS);
      for (const key of BOUNDS) checkCountOrPercent(check, spec.at(key));
      checkLabelSelector(check, spec.at("selector"));
    },
  },
);
