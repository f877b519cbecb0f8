import type { Rule } from "../../src/rule.js";
import admissionPolicyViolation from "./admission-policy-violation.js";
import crdRuleViolation from "./crd-rule-violation.js";

export const admissionRules: readonly Rule[] = [admissionPolicyViolation, crdRuleViolation];
