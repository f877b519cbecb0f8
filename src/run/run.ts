import { basename, resolve } from "node:path";
import type { FailOn } from "../config/config.js";
import { STDIN_NAME } from "../discover/project.js";
import type { Diagnosis } from "../engine/diagnosis.js";
import { type Analyse, type Mended, mend, withChanges } from "../engine/fix.js";
import type { Analysis, Linter } from "../engine/linter.js";
import type { SourceFile } from "../files/source-file.js";
import { replaceFile } from "../files/write-file.js";
import type { Failure } from "../model/report.js";
import { messageOf } from "../support/errors.js";
import { type OpenProject, openProjects } from "./open.js";
import type { RunOptions } from "./options.js";

export interface FileChange {
  /** Undefined for a new file. */
  readonly before: SourceFile | undefined;
  readonly after: SourceFile;
}

export interface ProjectResult {
  readonly linter: Linter;
  readonly failOn: FailOn;
  readonly notes: readonly string[];
  /** The verdict before any fix, and the one after. Without fixes they are the same. */
  readonly unfixed: Analysis;
  readonly analysis: Analysis;
  readonly applied: readonly Diagnosis[];
  readonly changes: readonly FileChange[];
}

export interface RunResult {
  readonly cwd: string;
  readonly projects: readonly ProjectResult[];
  /** Those that belong to no project, such as a missing path. */
  readonly failures: readonly Failure[];
}

/** Lints, and fixes if asked, every project that the paths touch. */
export async function run(options: RunOptions): Promise<RunResult> {
  const { projects, failures } = await openProjects(options);
  const results: ProjectResult[] = [];
  for (const project of projects) results.push(await runProject(project, options));
  return { cwd: resolve(options.cwd ?? "."), projects: results, failures };
}

export async function runProject({ linter, notes }: OpenProject, options: RunOptions): Promise<ProjectResult> {
  const { project } = linter;
  const analyse: Analyse = (state) => linter.analyse(state);
  const unfixed = await analyse(project);
  const common = { linter, notes, unfixed, failOn: options.failOn ?? project.config.failOn ?? "warning" };
  if (!options.fix) return { ...common, analysis: unfixed, applied: [], changes: [] };

  const proposed = await mend(linter, unfixed, options.unsafeFixes ? "unsafe" : "safe", analyse);
  const { analysis, applied, changes } = options.dryRun ? proposed : await write(proposed, linter, analyse);
  const fileChanges = [...changes].map(([path, after]) => ({ before: project.store.tryRead(path), after }));
  return { ...common, analysis, applied, changes: fileChanges };
}

/** Where a file cannot be written, its findings still stand. */
async function write(mended: Mended, { project }: Linter, analyse: Analyse): Promise<Mended> {
  const failures: Failure[] = [];
  const written = new Map<string, SourceFile>();
  for (const [path, file] of mended.changes) {
    try {
      if (basename(path) !== STDIN_NAME) replaceFile(file, project.store.tryRead(path));
      written.set(path, file);
    } catch (error) {
      failures.push({ file: path, message: `was not fixed: ${messageOf(error)}` });
    }
  }
  if (failures.length === 0) return mended;
  const analysis = await analyse(withChanges(project, written));
  return {
    analysis: { ...analysis, failures: [...analysis.failures, ...failures] },
    applied: mended.applied.filter(({ place }) => !failures.some(({ file }) => file === place.file.path)),
    changes: written,
  };
}
