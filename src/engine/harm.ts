import { type Project, withChanges } from "../discover/project.js";
import type { SourceFile } from "../files/source-file.js";
import type { Resource } from "../kube/resource.js";
import { isRendered } from "../sources/origin.js";
import type { Diagnosis } from "./diagnosis.js";
import type { Analysis, Linter } from "./linter.js";

/** Says what the changes break, in any release or overlay, beyond the objects that the fixes were for. */
export async function harmDone(
  linter: Linter,
  project: Project,
  changes: ReadonlyMap<string, SourceFile>,
  fixes: readonly Diagnosis[],
): Promise<string | undefined> {
  const before = await analyseAllFedBy(linter, project, changes);
  const after = await analyseAllFedBy(linter, withChanges(project, changes), changes);

  const stillRendered = new Set(renderedIn(after).map(releaseKey));
  const lost = renderedIn(before).find((resource) => !stillRendered.has(releaseKey(resource)));
  if (lost) return `With this edit, ${lost.origin.release} would no longer render.`;

  // A fix is proved on its first object, where it may bring a hidden fault to light. Other overlays' copies may differ.
  const mended = new Set(fixes.flatMap(({ resources }) => resources.slice(0, 1).map(objectKey)));
  const existed = new Set(renderedIn(before).map(objectKey));
  const keysOf = ({ rule, resources }: Diagnosis): string[] =>
    resources.map(objectKey).flatMap((key) => (existed.has(key) ? [`${rule.id} ${key}`] : []));
  const known = new Set(before.diagnoses.flatMap(keysOf));
  const gained = after.diagnoses.find(
    (found) =>
      found.severity !== "info" &&
      !found.resources.some((resource) => mended.has(objectKey(resource))) &&
      keysOf(found).some((key) => !known.has(key)),
  );
  return gained && `The same text feeds ${gained.resources[0]?.label}, where ${gained.message}.`;
}

/** The first lint finds the objects that the files feed, and the second reports on them wherever they are declared. */
async function analyseAllFedBy(
  linter: Linter,
  state: Project,
  changes: ReadonlyMap<string, SourceFile>,
): Promise<Analysis> {
  const fed = renderedIn(await linter.analyse({ ...state, named: new Set(changes.keys()) }));
  return linter.analyse({ ...state, named: new Set([...changes.keys(), ...fed.map(({ origin }) => origin.file)]) });
}

function renderedIn({ checked }: Analysis): Resource[] {
  return checked.flatMap(({ resources }) => resources.filter(isRendered));
}

function releaseKey({ origin }: Resource): string {
  return `${origin.scope} ${origin.release}`;
}

function objectKey(resource: Resource): string {
  return `${releaseKey(resource)} ${resource.type} ${resource.name}`;
}
