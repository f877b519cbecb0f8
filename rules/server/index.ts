import type { Rule } from "../../src/rule.js";

export const serverRules: readonly Rule[] = [];
