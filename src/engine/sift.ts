import type { Field, Resource } from "../kube/resource.js";
import { type Path, pathKey, prefixKeys, samePath, startsWithPath } from "../model/value.js";
import { originOf } from "../sources/origin.js";
import { TextOrigin } from "../sources/text-origin.js";
import { addTo, groupBy } from "../support/collections.js";
import type { ObjectReport, TextReport } from "./run-rules.js";

/** Drops what rests on an unknown, and all but one of the reports that describe the same fault. */
export function sift(
  onObjects: readonly ObjectReport[],
  onText: readonly TextReport[],
  coveredByOthers: readonly Field[],
): ObjectReport[] {
  const coveredOutside = groupBy([...onText.flatMap(coveredPaths), ...coveredByOthers], ({ resource }) => resource);
  const byResource = groupBy(onObjects.filter(isCertain), (report) => report.resource);
  return [...byResource].flatMap(([resource, reports]) => {
    const covered = coveredOutside.get(resource) ?? [];
    const claims = reports.map(claimOf).filter(({ path }) => !covered.some((at) => startsWithPath(path, at.path)));
    const covering = new Map<string, Claim[]>();
    for (const claim of claims) for (const path of claim.covers) addTo(covering, pathKey(path), claim);
    const uncovered = claims.filter(
      (claim) => !prefixKeys(claim.path).some((key) => covering.get(key)?.some((other) => speaksFor(other, claim))),
    );
    const specific = new Set(
      uncovered.filter(({ report }) => !report.active.rule.general).map(({ path }) => pathKey(path)),
    );
    return uncovered
      .filter(({ report, path }) => !report.active.rule.general || !specific.has(pathKey(path)))
      .map((claim) => claim.report);
  });
}

function isCertain({ resource, problem }: ObjectReport): boolean {
  if (problem.at.unknown && !problem.despiteUnknown) return false;
  const origin = originOf(resource);
  if (!origin.conditionsAt || origin.via === "plain" || !problem.related) return true;
  const here = origin.conditionsAt(problem.at.path);
  return problem.related.every(({ at }) => {
    if (at.resource !== resource) return true;
    const there = origin.conditionsAt?.(at.path) ?? [];
    return startsWithPath(here, there) || startsWithPath(there, here);
  });
}

interface Claim {
  readonly report: ObjectReport;
  readonly order: number;
  readonly path: Path;
  readonly covers: readonly Path[];
}

function claimOf(report: ObjectReport, order: number): Claim {
  const { at, covers = [] } = report.problem;
  const own = covers.filter((field) => field.resource === report.resource);
  return { report, order, path: at.path, covers: own.map((field) => field.path) };
}

/** The fields of other objects, in any file, at which the same fault shows. */
export function coveredInOthers({ resource, problem }: ObjectReport): Field[] {
  return (problem.covers ?? []).filter((field) => field.resource !== resource);
}

/** Of two that cover each other, the specific rule speaks, and else the one that ran first. */
function speaksFor(one: Claim, other: Claim): boolean {
  const covers = (a: Claim, b: Claim): boolean => a.covers.some((path) => startsWithPath(b.path, path));
  const [rule, otherRule] = [one.report.active.rule, other.report.active.rule];
  if (rule === otherRule || !covers(one, other)) return false;
  if (rule.general && !otherRule.general && samePath(one.path, other.path)) return false;
  if (!covers(other, one)) return true;
  return !rule.general === !otherRule.general ? one.order < other.order : !rule.general;
}

function coveredPaths({ resources, problem }: TextReport): { resource: Resource; path: Path }[] {
  return (problem.covers ?? []).flatMap((path) =>
    resources.flatMap((resource) => {
      const within = pathInObject(resource, path);
      return within ? [{ resource, path: within }] : [];
    }),
  );
}

/** A path from the root of a document as a path in one of its objects, if it concerns that object. */
export function pathInObject({ origin }: Resource, path: Path): Path | undefined {
  const objectPath = origin instanceof TextOrigin ? origin.objectPath : [];
  if (startsWithPath(path, objectPath)) return path.slice(objectPath.length);
  return startsWithPath(objectPath, path) ? [] : undefined;
}
