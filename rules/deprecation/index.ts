import type { Rule } from "../../src/rule.js";

export const deprecationRules: readonly Rule[] = [];
