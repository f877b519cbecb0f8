import type { Rule } from "../../src/rule.js";

export const foundingRules: readonly Rule[] = [];
