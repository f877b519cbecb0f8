import { NEWEST_RELEASE, OLDEST_RELEASE } from "../kube/version.js";
import { packageFile } from "../package-file.js";
import { lazyModule } from "../support/lazy.js";
import type { Definitions, KindEntry, Kinds, Releases } from "./catalog-format.js";

export const shippedKinds = lazyModule<Kinds>(packageFile("schemas/kubernetes/kinds.json"));
export const shippedDefinitions = lazyModule<Definitions>(packageFile("schemas/kubernetes/definitions.json"));

export function kindsOf(apiVersion: string): Readonly<Record<string, KindEntry>> {
  const kinds = shippedKinds();
  return (Object.hasOwn(kinds, apiVersion) && kinds[apiVersion]) || {};
}

export function kindEntry(apiVersion: string, kind: string): KindEntry | undefined {
  const kinds = kindsOf(apiVersion);
  return Object.hasOwn(kinds, kind) ? kinds[kind] : undefined;
}

/** The apiVersions that have had a kind, the most stable first. */
export function apiVersionsOf(kind: string): string[] {
  const rank = (apiVersion: string) => ["beta", "alpha"].findIndex((stage) => apiVersion.includes(stage));
  return Object.keys(shippedKinds())
    .filter((apiVersion) => kindEntry(apiVersion, kind))
    .sort((a, b) => rank(a) - rank(b) || Number(a.includes("/")) - Number(b.includes("/")) || (a < b ? 1 : -1));
}

/** The shipped release nearest to the target, among those that have a kind if one is given. */
export function nearestRelease(
  release: number,
  { since = OLDEST_RELEASE, until = NEWEST_RELEASE }: Releases = {},
): number {
  return Math.min(Math.max(release, since), until);
}
