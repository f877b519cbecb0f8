import type { Rule } from "../../src/rule.js";

export const referencesRules: readonly Rule[] = [];
