import { commitOf } from "../../history/git.js";
import { NO_MANIFESTS, outcomeOf } from "../../report/outcome.js";
import { run } from "../../run/run.js";
import { printNotesAndFailures } from "../terminal.js";
import { assertFixFlags, type LintFlags, printReport } from "./lint.js";

/** What pre-commit runs: the findings in the files passed, and those that the commit introduces anywhere else. */
export async function hookCommand(files: readonly string[], flags: LintFlags): Promise<number> {
  assertFixFlags(flags);
  const cwd = process.cwd();
  // pre-commit names the other end of the range when it runs on a push or with --from-ref.
  const changedSince = commitOf(cwd, process.env.PRE_COMMIT_FROM_REF || "HEAD");
  const outcome = outcomeOf(await run({ ...flags, paths: ["."], changedSince, hookFiles: files }));
  const { findings, unchecked, failures, notes, summary } = outcome.report;
  outcome.report.notes = notes.filter((note) => note !== NO_MANIFESTS);
  const isQuiet = flags.format === "text" && findings.length + unchecked.length + summary.fixed === 0;
  if (isQuiet) printNotesAndFailures({ notes: outcome.report.notes, failures });
  else await printReport(outcome, flags, process.stdout);
  // pre-commit notices an edited file by itself, but not a new one.
  return Math.max(outcome.exitCode, summary.fixed > 0 ? 1 : 0);
}
