import type { Rule } from "../../src/rule.js";

export const securityRules: readonly Rule[] = [];
