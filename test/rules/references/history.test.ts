import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { RULE_FAMILIES } from "../../../rules/registry.js";
import { lintFiles } from "../../support/lint-files.js";
import { CORPUS, describeWith } from "../../support/requirements.js";

async function rulesFiredIn(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
  const { report } = await lintFiles(files, { rules: RULE_FAMILIES.References.map(({ id }) => id) });
  return [...new Set(report.findings.map(({ rule }) => rule))];
}

describeWith(["corpus"], "broken references that maintainers fixed", () => {
  it.each([
    ["kubespray-service-selector-typo", "dangling-service-selector"],
    ["kops-spread-selector", "dangling-spread-selector"],
    ["kubespray-metallb-probe-port", "unknown-probe-port"],
    ["kops-service-namespace", "stray-namespace"],
  ])("finds %s", async (name, rule) => {
    expect(await rulesFiredIn(join(CORPUS, "history", name, "before"))).toEqual([rule]);
    expect(await rulesFiredIn(join(CORPUS, "history", name, "after"))).toEqual([]);
  });
});
