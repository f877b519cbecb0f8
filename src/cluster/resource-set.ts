import type { Field, Resource } from "../kube/resource.js";
import { addTo, groupBy } from "../support/collections.js";
import { lazy } from "../support/lazy.js";

/** Objects of one type, in file order, with indexes built on first use. It lasts for a run, so it can key a memo. */
export class ResourceSet {
  constructor(readonly list: readonly Resource[]) {}

  private readonly byName = lazy(() => groupBy(this.list, (resource) => resource.name));
  private readonly byLabel = lazy(() => indexLabels(this.list, (resource) => resource.at("metadata", "labels")));
  private readonly byPodLabel = lazy(() => indexLabels(this.list, (resource) => resource.pod?.metadata.at("labels")));

  named(name: string): readonly Resource[] {
    return this.byName().get(name) ?? [];
  }

  /** Those whose name is templated, a placeholder or missing. */
  unnamed(): readonly Resource[] {
    return this.byName().get(undefined) ?? [];
  }

  withLabel(key: string, value: string): readonly Resource[] {
    return this.byLabel().get(`${key}=${value}`) ?? [];
  }

  withPodLabel(key: string, value: string): readonly Resource[] {
    return this.byPodLabel().get(`${key}=${value}`) ?? [];
  }
}

export const NOTHING = new ResourceSet([]);

function indexLabels(
  resources: readonly Resource[],
  labelsOf: (resource: Resource) => Field | undefined,
): Map<string, Resource[]> {
  const index = new Map<string, Resource[]>();
  for (const resource of resources) {
    for (const [key, { string }] of labelsOf(resource)?.entries() ?? []) {
      if (string !== undefined) addTo(index, `${key}=${string}`, resource);
    }
  }
  return index;
}
