import type { SourceFile } from "../files/source-file.js";
import type { Field, Resource } from "../kube/resource.js";
import type { Path } from "../model/value.js";
import { isRendered, originOf } from "../sources/origin.js";
import { addTo } from "../support/collections.js";
import { isSuppressedByAnnotation, isSuppressedByComment } from "../suppression/suppressed.js";
import { type Diagnosis, diagnoseObject, diagnoseText, withoutFix } from "./diagnosis.js";
import type { ObjectReport, RuleOutput } from "./run-rules.js";
import { shareFixes } from "./shared-fixes.js";
import { withSharedValues } from "./shared-values.js";
import { sift } from "./sift.js";

/** From what the rules said of one reading to the findings that stand: sifted, located and not suppressed. */
export async function diagnose(
  { onObjects, onText, unchecked }: RuleOutput,
  resources: readonly Resource[],
  covered: readonly Field[],
  refusalToWrite: (file: SourceFile) => string | undefined,
): Promise<Diagnosis[]> {
  const reports = sift(onObjects, onText, covered);
  await trace(reports);
  const spoken = reports.filter(({ resource, problem }) => {
    const origin = originOf(resource);
    const awaited = origin.awaited?.(problem.at.path, "fix" in problem ? problem.fix.edits : []);
    if (awaited) unchecked.push(awaited);
    return !awaited && (origin.reports?.(problem.at.path) ?? true);
  });
  const inText = onText.map(diagnoseText).filter((diagnosis) => !isSuppressed(diagnosis));
  const inObjects = spoken
    .map((report) => withSharedValues(report, spoken, resources))
    .map((report) => ({ report, diagnosis: diagnoseObject(report) }))
    .filter(({ diagnosis }) => !isSuppressed(diagnosis));
  return [...inText, ...shareFixes(inObjects)].map((diagnosis) => {
    // A rendered object's fix may belong in another file than its finding, which its origin knows best.
    const inPlace = diagnosis.fix && !diagnosis.resources.some(isRendered);
    const refusal = inPlace ? refusalToWrite(diagnosis.place.file) : undefined;
    return refusal === undefined ? diagnosis : withoutFix(diagnosis, refusal);
  });
}

async function trace(reports: readonly ObjectReport[]): Promise<void> {
  const paths = new Map<Resource, Path[]>();
  for (const { problem } of reports) {
    for (const { at } of [problem, ...(problem.related ?? [])]) {
      if (originOf(at.resource).trace) addTo(paths, at.resource, at.path);
    }
  }
  await Promise.all([...paths].map(([resource, wanted]) => originOf(resource).trace?.(wanted)));
}

function isSuppressed({ rule, place, resources }: Diagnosis): boolean {
  if (isSuppressedByComment(rule.id, place)) return true;
  return resources.some(
    (resource) =>
      isSuppressedByAnnotation(rule.id, resource) ||
      // A comment atop a template or base covers findings that land in its values or patches.
      (isRendered(resource) && isSuppressedByComment(rule.id, originOf(resource).locate(["kind"]))),
  );
}
