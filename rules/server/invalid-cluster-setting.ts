import { CIDR } from "./support/addresses.js";
import { checkNotNegative } from "./support/amounts.js";
import type { Checker } from "./support/checker.js";
import { checkFlowSchema, checkPriorityLevel } from "./support/flow-control.js";
import { checkLabels } from "./support/labels.js";
import { setting } from "./support/remedies.js";
import { CONTAINER_RESOURCES, checkResourceName } from "./support/resource-names.js";
import { serverRule } from "./support/server-rule.js";
import { DNS_LABEL } from "./support/syntaxes.js";

const HIGHEST_USER_PRIORITY = 1_000_000_000;
const SYSTEM_PRIORITY_CLASSES = ["system-node-critical", "system-cluster-critical"];

export default serverRule(
  {
    id: "invalid-cluster-setting",
    summary:
      "Priority classes, runtime classes, flow control and similar objects must stay within the server's limits.",
    why: `A PriorityClass stops at one billion, and the prefix \`system-\` is reserved. A RuntimeClass's handler is a DNS
label. FlowSchemas, priority levels, Leases and a Node's pod ranges have bounds of their own.

The fixes write the nearest valid value, which is a guess.`,
    example: `apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: critical
value: 2000000000
`,
  },
  {
    PriorityClass: checkPriorityClass,
    RuntimeClass: checkRuntimeClass,
    FlowSchema: checkFlowSchema,
    PriorityLevelConfiguration: checkPriorityLevel,
    Lease(check) {
      check.range(check.resource.at("spec", "leaseDurationSeconds"), 1);
      check.range(check.resource.at("spec", "leaseTransitions"), 0);
    },
    Node(check) {
      const spec = check.resource.at("spec");
      check.syntax(spec.at("podCIDR"), CIDR);
      for (const range of spec.at("podCIDRs").items()) check.syntax(range, CIDR);
    },
  },
);

function checkPriorityClass(check: Checker): void {
  const name = check.resource.at("metadata", "name");
  if (name.string === undefined || SYSTEM_PRIORITY_CLASSES.includes(name.string)) return;
  check.range(check.resource.at("value"), -Infinity, HIGHEST_USER_PRIORITY);
  if (!name.string.startsWith("system-")) return;
  const remedy = setting(name, name.string.slice("system-".length), "pods that name the class must change too");
  check.refuse(name, 'the prefix "system-" is reserved', remedy);
}

function checkRuntimeClass(check: Checker): void {
  const { resource } = check;
  check.syntax(resource.at("handler"), DNS_LABEL);
  checkLabels(check, resource.at("scheduling", "nodeSelector"));
  for (const [, amount] of resource.at("overhead", "podFixed").entries()) {
    checkResourceName(check, amount, CONTAINER_RESOURCES);
    checkNotNegative(check, amount);
  }
}
