import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Analysis, Linter } from "../engine/linter.js";
import { isWithin, realPath, relativePath } from "../files/paths.js";
import { readBaseline, writeBaseline } from "../history/baseline.js";
import { type Fingerprint, fingerprintsOf, matchKnown } from "../history/fingerprint.js";
import { UsageError } from "../support/errors.js";
import { count } from "../support/words.js";
import type { RunOptions } from "./options.js";

const MAX_STALE_NAMED = 20;

/** A project's accepted findings. */
export class Baseline {
  private entries: readonly Fingerprint[];

  private constructor(
    private readonly path: string,
    private readonly linter: Linter,
    private readonly options: RunOptions,
    private readonly cwd: string,
  ) {
    this.entries = options.updateBaseline && !existsSync(path) ? [] : readBaseline(path, cwd);
  }

  static of(linter: Linter, options: RunOptions): Baseline | undefined {
    const { config, boundaries } = linter.project;
    const cwd = resolve(options.cwd ?? ".");
    if (options.baseline !== undefined) return new Baseline(resolve(cwd, options.baseline), linter, options, cwd);
    if (config.baseline !== undefined) {
      const path = resolve(config.folder, config.baseline);
      const isInside = [config.folder, ...boundaries].some((folder) => isWithin(realPath(path), realPath(folder)));
      if (isInside || !options.updateBaseline) return new Baseline(path, linter, options, cwd);
      throw new UsageError(`${config.where(["baseline"])}: it lies outside the project; name it with --baseline`);
    }
    if (options.updateBaseline)
      throw new UsageError("--update-baseline needs --baseline FILE, or `baseline` in config");
    return undefined;
  }

  /** Drops the accepted findings, and says which entries no longer match any. */
  apply(analysis: Analysis): { analysis: Analysis; notes: string[] } {
    const { fresh, unused } = matchKnown(analysis, this.entries, (file) => !existsSync(file));
    const stale = this.options.changedSince === undefined ? unused.filter(this.judgedBy(analysis)) : [];
    return { analysis: { ...analysis, diagnoses: fresh }, notes: this.staleNotes(stale) };
  }

  /** Accepts all findings. Entries that this run could not have found, having other paths or rules, are kept. */
  update(analysis: Analysis): string {
    const { unused } = matchKnown(analysis, this.entries, (file) => !existsSync(file));
    const isJudged = this.judgedBy(analysis);
    this.entries = [...unused.filter((entry) => !isJudged(entry)), ...analysis.diagnoses.flatMap(fingerprintsOf)];
    writeBaseline(this.path, this.entries);
    return `The baseline ${relativePath(this.cwd, this.path)} now accepts ${count(this.entries.length, "finding")}.`;
  }

  private judgedBy({ project, failures }: Analysis): (entry: Fingerprint) => boolean {
    const { rules, skipRules, allowPlugins } = this.options;
    const inDoubt = new Set(failures.map(({ file }) => file));
    const folders = [...project.given];
    const pluginsSkipped = Boolean(project.config.plugins?.length) && !allowPlugins;
    return ({ file, rule }) => {
      if ((rules?.length && !rules.includes(rule)) || skipRules?.includes(rule)) return false;
      if (!existsSync(file)) return folders.some((folder) => isWithin(file, folder));
      return project.named.has(file) && !inDoubt.has(file) && !(pluginsSkipped && !this.linter.plan.ids.has(rule));
    };
  }

  private staleNotes(stale: readonly Fingerprint[]): string[] {
    if (stale.length === 0) return [];
    const named = stale
      .slice(0, MAX_STALE_NAMED)
      .map(({ file, rule, object, field }) =>
        ["Stale in the baseline:", relativePath(this.cwd, file), rule, object, field].filter(Boolean).join(" "),
      );
    return [...named, `--update-baseline would drop ${count(stale.length, "stale entry", "stale entries")}.`];
  }
}
