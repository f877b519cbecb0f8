import type { Rule } from "../../src/rule.js";

export const admissionRules: readonly Rule[] = [];
