import type { Rule } from "../../src/rule.js";

export const placementRules: readonly Rule[] = [];
