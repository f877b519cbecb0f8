import { type Project, withChanges } from "../discover/project.js";
import type { SourceFile } from "../files/source-file.js";
import { Declined } from "../model/edit.js";
import type { Failure } from "../model/report.js";
import { Deferred, Draft } from "../sources/draft.js";
import { isRendered } from "../sources/origin.js";
import { unique } from "../support/collections.js";
import { messageOf } from "../support/errors.js";
import { listWords } from "../support/words.js";
import { type Diagnosis, withoutFix } from "./diagnosis.js";
import { harmDone } from "./harm.js";
import type { Analysis, Linter } from "./linter.js";

type FixLevel = "safe" | "unsafe";

const MAX_ROUNDS = 100;

export interface Mended {
  /** The verdict on the fixed files. */
  readonly analysis: Analysis;
  /** The new texts, by absolute path. Nothing has been written. */
  readonly changes: ReadonlyMap<string, SourceFile>;
  readonly applied: readonly Diagnosis[];
}

/** Lints a state of the project and keeps the findings that the caller cares about. */
export type Analyse = (project: Project) => Promise<Analysis>;

/** Applies fixes and lints again until nothing more can be fixed. */
export async function mend(linter: Linter, first: Analysis, level: FixLevel, analyse: Analyse): Promise<Mended> {
  const declined = new Map<string, string>();
  const changes = new Map<string, SourceFile>();
  const applied: Diagnosis[] = [];
  const failures: Failure[] = [];
  const states = new StateHistory(first.project);
  const isDue = (diagnosis: Diagnosis): boolean =>
    (diagnosis.fix?.safety === "safe" || (level === "unsafe" && !!diagnosis.fix)) &&
    !declined.has(identityOf(diagnosis));

  let analysis = first;
  let previousRound: readonly Diagnosis[] = [];
  for (let round = 1; ; round++) {
    const done = await fixOnce(linter, analysis, analysis.diagnoses.filter(isDue), declined);
    if (done.applied.length === 0) break;
    for (const [path, file] of done.changes) changes.set(path, file);
    for (const diagnosis of done.applied) applied.push(diagnosis);

    const unsettled = round === MAX_ROUNDS ? [...done.changes.keys()] : states.repeated(done.changes);
    if (unsettled.length > 0) {
      const fighting = [...previousRound, ...done.applied].filter(({ place }) => unsettled.includes(place.file.path));
      const rules = listWords(
        unique((fighting.length > 0 ? fighting : done.applied).map(({ rule }) => rule.id)).sort(),
      );
      for (const file of unsettled) {
        changes.delete(file);
        const bound = round === MAX_ROUNDS ? ` within the limit of ${MAX_ROUNDS} rounds` : "";
        failures.push({ file, message: `was left as it is, because the fixes of ${rules} do not settle${bound}` });
      }
      analysis = await analyse(withChanges(first.project, changes));
      break;
    }
    previousRound = done.applied;
    analysis = await analyse(withChanges(analysis.project, done.changes));
  }

  const diagnoses = analysis.diagnoses.map((diagnosis) => {
    const reason = diagnosis.fix && declined.size > 0 ? declined.get(identityOf(diagnosis)) : undefined;
    return reason === undefined ? diagnosis : withoutFix(diagnosis, reason);
  });
  const abandoned = new Set(failures.map(({ file }) => file));
  return {
    analysis: { ...analysis, diagnoses, failures: [...analysis.failures, ...failures] },
    changes,
    applied: applied.filter(({ place }) => !abandoned.has(place.file.path)),
  };
}

/** The files as one fix alone would leave them. It throws Declined if the fix cannot be proved. */
export async function previewFix(
  linter: Linter,
  analysis: Analysis,
  diagnosis: Diagnosis,
): Promise<Map<string, SourceFile>> {
  const draft = new Draft(analysis.project.store, linter.refusalToWrite);
  await diagnosis.fix?.apply(draft);
  return draft.changes();
}

async function fixOnce(
  linter: Linter,
  analysis: Analysis,
  due: readonly Diagnosis[],
  declined: Map<string, string>,
): Promise<{ applied: Diagnosis[]; changes: Map<string, SourceFile> }> {
  const attemptAll = async (checkEach: boolean) => {
    const draft = new Draft(analysis.project.store, linter.refusalToWrite);
    const applied: Diagnosis[] = [];
    for (const diagnosis of due.toSorted(fixOrder)) {
      try {
        await draft.attempt(async () => {
          await diagnosis.fix?.apply(draft);
          if (!checkEach || !diagnosis.resources.some(isRendered)) return;
          const harm = await harmDone(linter, analysis.project, draft.changes(), [...applied, diagnosis]);
          if (harm) throw new Declined(harm);
        });
        applied.push(diagnosis);
      } catch (error) {
        if (error instanceof Deferred) continue;
        const reason = error instanceof Declined ? error.message : `The edit failed: ${messageOf(error)}.`;
        declined.set(identityOf(diagnosis), reason);
      }
    }
    return { applied, changes: draft.changes() };
  };

  const all = await attemptAll(false);
  // Only rendered text can feed objects other than the one being fixed. Harm is rare, so look for its cause only then.
  const rendered = all.applied.some(({ resources }) => resources.some(isRendered));
  return rendered && (await harmDone(linter, analysis.project, all.changes, all.applied)) ? attemptAll(true) : all;
}

/** Text fixes go first, since they change what the objects are; then from the end, so that list indexes hold. */
function fixOrder(a: Diagnosis, b: Diagnosis): number {
  return Number("check" in a.rule) - Number("check" in b.rule) || b.place.start - a.place.start;
}

/** Tells a finding from others across rounds, while lines move. */
function identityOf({ rule, place, resources: [resource], path, message }: Diagnosis): string {
  return JSON.stringify([rule.id, place.file.path, resource?.type, resource?.namespace, resource?.name, path, message]);
}

/** Notices a file that comes back to a text it has had, which only fixes that undo each other do. */
class StateHistory {
  private readonly texts = new Map<string, string[]>();

  constructor(private readonly original: Project) {}

  repeated(changes: ReadonlyMap<string, SourceFile>): string[] {
    return [...changes].flatMap(([path, { text }]) => {
      const earlier = this.texts.get(path) ?? [this.original.store.tryRead(path)?.text ?? ""];
      // A fight between a few rules has a short period, and old texts of a large file are costly to keep.
      this.texts.set(path, [...earlier.slice(-3), text]);
      return earlier.includes(text) ? [path] : [];
    });
  }
}
