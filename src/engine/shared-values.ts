import type { Resource } from "../kube/resource.js";
import { startsWithPath } from "../model/value.js";
import { originOf } from "../sources/origin.js";
import { valueEdits } from "../sources/text-origin.js";
import { listWords } from "../support/words.js";
import type { ObjectReport } from "./run-rules.js";

/** A chart may give one value, such as `tolerations`, to several workloads. A fix there is safe only if each needs it. */
export function withSharedValues(
  report: ObjectReport,
  reports: readonly ObjectReport[],
  release: readonly Resource[],
): ObjectReport {
  const { active, resource, problem } = report;
  const origin = originOf(resource);
  if (!origin.valuesKey || !resource.pod || !("fix" in problem) || problem.fix.safety !== "safe") return report;
  const podPath = resource.pod.spec.path;
  const needsFix = (other: Resource) =>
    reports.some((found) => found.resource === other && found.active.rule === active.rule);

  for (const { path } of valueEdits(problem.fix.edits, [])) {
    const key = startsWithPath(path, podPath) ? origin.valuesKey(path) : undefined;
    if (key === undefined) continue;
    const readsKey = (other: Resource) =>
      other.pod && originOf(other).valuesKey?.([...other.pod.spec.path, ...path.slice(podPath.length)]) === key;
    const others = release.filter((other) => readsKey(other) && !needsFix(other)).map(({ label }) => label);
    if (others.length === 0) continue;
    const unsafe = `The value \`${key}\` also feeds ${listWords(others)}, which would get the same change.`;
    return { ...report, problem: { ...problem, fix: { ...problem.fix, safety: { unsafe } } } };
  }
  return report;
}
