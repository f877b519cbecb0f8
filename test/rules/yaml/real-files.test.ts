import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { RULE_FAMILIES } from "../../../rules/registry.js";
import { lintFiles } from "../../support/lint-files.js";
import { CORPUS, describeWith, SERVER_FIXTURES } from "../../support/requirements.js";

const rules = RULE_FAMILIES.YAML.map(({ id }) => id);

async function findingsIn(folder, file, fix = undefined) {
  const text = `\n${readFileSync(join(folder, file), "utf8")}`; // the harness drops one leading newline
  const { report } = await lintFiles({ [file]: text }, { rules, fix });
  return report.findings;
}

async function rulesByFile(verdict) {
  const found = {};
  for (const file of readdirSync(join(SERVER_FIXTURES, verdict)).filter((name) => name.startsWith("yaml-"))) {
    const findings = await findingsIn(join(SERVER_FIXTURES, verdict), file);
    if (findings.length > 0) found[file.replace(/^yaml-|\.\w+$/g, "")] = findings.map(({ rule }) => rule).join();
    expect(await findingsIn(join(SERVER_FIXTURES, verdict), file, "unsafe"), file).toEqual([]);
  }
  return found;
}

describe("the yaml-* fixtures", () => {
  it("warns of just the accepted files that lose something, and mends them", async () => {
    expect(await rulesByFile("accepted")).toEqual({
      "document-end-without-separator": "content-after-document-end",
      "duplicate-key": "duplicate-key",
      "json-duplicate-key": "duplicate-key",
      "merge-key-last": "late-merge-key",
      "missing-separator": "missing-document-separator",
    });
  });

  it("finds each file that kubectl cannot read, and mends it", async () => {
    const unreadable = `colon-in-plain-scalar control-character directive empty-map-document escaped-slash null-key
      separator-inline-document separator-long-dashes separator-text tab-indent top-level-sequence`.split(/\s+/);
    expect(await rulesByFile("rejected")).toEqual(Object.fromEntries(unreadable.map((name) => [name, "yaml-syntax"])));
  });
});

describeWith(["corpus"], "faults that maintainers fixed", () => {
  it("finds each at its line before the commit, and none after", async () => {
    const rows = readFileSync(join(CORPUS, "history/cases.tsv"), "utf8")
      .split("\n")
      .map((row) => row.split("\t"));
    const cases = rows.filter(([, kind]) => rules.includes(kind));
    expect(cases).toHaveLength(4);
    for (const [name, rule, , , file, line] of cases) {
      const folder = join(CORPUS, "history", name);
      expect(await findingsIn(join(folder, "before"), file), name).toMatchObject([{ rule, line: Number(line) }]);
      expect(await findingsIn(join(folder, "after"), file), name).toEqual([]);
    }
  });
});
