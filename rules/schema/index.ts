import type { Rule } from "../../src/rule.js";

export const schemaRules: readonly Rule[] = [];
