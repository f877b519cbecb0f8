import type { Project } from "../discover/project.js";
import type { SourceFile } from "../files/source-file.js";
import type { Resource } from "../kube/resource.js";
import { Declined } from "../model/edit.js";
import type { Failure } from "../model/report.js";
import { Deferred, Draft } from "../sources/draft.js";
import { compareText, unique } from "../support/collections.js";
import { messageOf } from "../support/errors.js";
import { listWords } from "../support/words.js";
import { type Diagnosis, withoutFix } from "./diagnosis.js";
import { type Analysis, isRendered, type Linter } from "./linter.js";

export type FixLevel = "safe" | "unsafe";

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
    applied.push(...done.applied);

    const unsettled = round === MAX_ROUNDS ? [...done.changes.keys()] : states.repeated(done.changes);
    if (unsettled.length > 0) {
      const fighting = [...previousRound, ...done.applied].filter(({ place }) => unsettled.includes(place.file.path));
      const rules = listWords(
        unique((fighting.length > 0 ? fighting : done.applied).map(({ rule }) => rule.id)).sort(),
      );
      for (const file of unsettled) {
        changes.delete(file);
        failures.push({ file, message: `was left as it is, because the fixes of ${rules} do not settle` });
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

export function withChanges(project: Project, changes: ReadonlyMap<string, SourceFile>): Project {
  const known = new Set(project.files);
  const created = [...changes.keys()].filter((path) => !known.has(path) && !project.store.tryRead(path));
  const store = project.store.with(changes);
  if (created.length === 0) return { ...project, store };
  const files = [...project.files, ...created].sort(compareText);
  return { ...project, store, files, named: new Set([...project.named, ...created]) };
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
          if (harm) throw new Declined(`The same text feeds ${harm.resources[0]?.label}, where ${harm.message}.`);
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

/** A finding that the changes give to an object that none of the fixes was for, in any release or overlay. */
async function harmDone(
  linter: Linter,
  project: Project,
  changes: ReadonlyMap<string, SourceFile>,
  fixes: readonly Diagnosis[],
): Promise<Diagnosis | undefined> {
  const analyseFully = async (state: Project): Promise<Analysis> => {
    const { checked } = await linter.analyse({ ...state, named: new Set(changes.keys()) });
    const declaring = checked.flatMap(({ resources }) => resources.map(({ origin }) => origin.file));
    return linter.analyse({ ...state, named: new Set([...changes.keys(), ...declaring]) });
  };
  const before = await analyseFully(project);
  const after = await analyseFully(withChanges(project, changes));

  const objectKey = ({ origin, type, name }: Resource): string => `${origin.scope} ${origin.release} ${type} ${name}`;
  const bystanders = new Set(before.checked.flatMap(({ resources }) => resources.filter(isRendered).map(objectKey)));
  for (const { resources } of fixes) for (const resource of resources) bystanders.delete(objectKey(resource));
  const keysOf = ({ rule, resources }: Diagnosis): string[] =>
    resources.map(objectKey).flatMap((key) => (bystanders.has(key) ? [`${rule.id} ${key}`] : []));
  const known = new Set(before.diagnoses.flatMap(keysOf));
  return after.diagnoses.find((found) => found.severity !== "info" && keysOf(found).some((key) => !known.has(key)));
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
