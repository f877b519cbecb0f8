import { WORKLOADS } from "../cluster/cluster.js";
import { NOTHING, ResourceSet } from "../cluster/resource-set.js";
import type { Resource } from "../kube/resource.js";
import { originOf } from "../sources/origin.js";
import { addTo } from "../support/collections.js";
import { type Source, UnitSource } from "./source.js";

/** The objects that some sources declare, by type. A source is read only if a look-up could concern it. */
export class SourceIndex {
  private readonly sets = new Map<string, ResourceSet>();
  private byType: Map<string, Resource[]> | undefined;

  constructor(
    private readonly sources: readonly Source[],
    private readonly workloadKinds: readonly string[],
    /** Collects the units that a look-up needed before they were rendered. */
    private readonly wanted: Set<UnitSource>,
  ) {}

  find(type: string): ResourceSet {
    let set = this.sets.get(type);
    if (!set) {
      const resources = this.collect(type);
      set = resources ? new ResourceSet(resources) : NOTHING;
      this.sets.set(type, set);
    }
    return set;
  }

  private collect(type: string): Resource[] | undefined {
    if (!this.byType && this.sources.every((source) => source.isRead)) this.byType = this.declaredIn(this.sources);
    if (this.byType) return this.byType.get(type);
    const kinds = type === WORKLOADS ? this.workloadKinds : [kindOf(type)];
    return this.declaredIn(this.sources.filter((source) => source.isRead || source.mayDeclare(kinds))).get(type);
  }

  private declaredIn(sources: readonly Source[]): Map<string, Resource[]> {
    const byType = new Map<string, Resource[]>();
    for (const source of sources) {
      const reading = source.reading();
      if (!reading && source instanceof UnitSource) this.wanted.add(source);
      for (const resource of reading?.resources ?? []) {
        if (resource.partial || originOf(resource).dormant) continue;
        addTo(byType, resource.type, resource);
        if (resource.pod) addTo(byType, WORKLOADS, resource);
      }
    }
    return byType;
  }
}

export function kindOf(type: string): string {
  return type.split(".", 1)[0] ?? type;
}
