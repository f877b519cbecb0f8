import type { Severity } from "../model/report.js";
import { idsOf, sentenceOf } from "./describe.js";
import { formatJson } from "./json.js";
import type { Outcome } from "./outcome.js";

const SEVERITIES: Readonly<Record<Severity, string>> = { error: "major", warning: "minor", info: "info" };

/** GitLab's Code Quality report. */
export function formatGitLab(outcome: Outcome): string {
  const ids = idsOf(outcome);
  const issues = outcome.entries.map((entry, index) => ({
    description: sentenceOf(entry),
    check_name: entry.finding.rule,
    fingerprint: ids[index],
    severity: SEVERITIES[entry.finding.severity],
    location: { path: entry.finding.file, lines: { begin: entry.finding.line } },
  }));
  return formatJson(issues);
}
