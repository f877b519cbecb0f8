import type { Severity } from "../model/report.js";
import { detailsOf, mostImportantFirst, sentenceOf } from "./describe.js";
import type { Outcome } from "./outcome.js";
import { printable } from "./printable.js";

type Level = "error" | "warning" | "notice";

const LEVELS: Readonly<Record<Severity, Level>> = { error: "error", warning: "warning", info: "notice" };

/** Workflow commands. GitHub shows only the first ten of each level, so failures and errors lead. */
export function formatGitHub({ entries, report }: Outcome): string {
  return [
    ...report.failures.map(({ file, line, message }) =>
      annotation("error", [message], { file, line, title: "kubemend" }),
    ),
    ...mostImportantFirst(entries).map((entry) => {
      const { file, line, endLine, column, endColumn, rule, severity } = entry.finding;
      const properties = { file, line, endLine, col: column, endColumn, title: rule };
      return annotation(LEVELS[severity], [sentenceOf(entry), ...detailsOf(entry.finding)], properties);
    }),
    ...report.unchecked.map(({ file, line, reason }) =>
      annotation("notice", [reason], { file, line, title: "Not fully checked" }),
    ),
  ].join("");
}

export function annotation(
  level: Level,
  lines: readonly string[],
  properties: Readonly<Record<string, string | number | undefined>> = {},
): string {
  const escapeData = (text: string): string => printable(text).replaceAll("%", "%25");
  const escapeProperty = (text: string): string => escapeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
  const pairs = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${escapeProperty(String(value))}`],
  );
  return `::${[level, pairs.join(",")].join(" ").trim()}::${lines.map(escapeData).join("%0A")}\n`;
}
