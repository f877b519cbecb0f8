import type { Rule } from "../../src/rule.js";

export const yamlRules: readonly Rule[] = [];
