import { describe, it } from "vitest";
import { BUILT_IN_RULES } from "../../rules/registry.js";
import { checkRuleAmong } from "../../src/testing/check-rule.js";

/** A test for each case. A valid one is a manifest, or `{ files, config }`; an invalid one is a RuleCase. */
export function ruleCases(rule, { valid = {}, invalid = {} }) {
  const known = BUILT_IN_RULES.includes(rule) ? BUILT_IN_RULES : [...BUILT_IN_RULES, rule];
  describe(rule.id, () => {
    for (const [title, testCase] of Object.entries(valid)) {
      it(`accepts ${title}`, () => checkRuleAmong(known, rule, testCase.files ? testCase : { files: testCase }));
    }
    for (const [title, testCase] of Object.entries(invalid)) {
      it(`reports ${title}`, () => checkRuleAmong(known, rule, { findings: [{}], ...testCase }));
    }
  });
}
