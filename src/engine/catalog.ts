import { type Cluster, WORKLOADS } from "../cluster/cluster.js";
import type { Facts } from "../cluster/facts.js";
import { NOTHING, ResourceSet } from "../cluster/resource-set.js";
import type { Project } from "../discover/project.js";
import { workloadTypes } from "../kube/pod-template.js";
import type { Resource } from "../kube/resource.js";
import { originOf } from "../sources/origin.js";
import type { Reading } from "../sources/reading.js";
import type { RenderPlan } from "../sources/renderer.js";
import { groupBy } from "../support/collections.js";
import { lazy, memoize } from "../support/lazy.js";
import { FileSource, type Source, type SourceCache, UnitSource } from "./source.js";

/** A project's sources, and the clusters that they form. Files are parsed when a look-up could concern them. */
export class Catalog {
  readonly files: readonly FileSource[];
  readonly units: readonly UnitSource[];
  /** Units that a look-up needed before they were rendered. Its answer is incomplete until they are. */
  readonly wanted = new Set<UnitSource>();
  private readonly sources: readonly Source[];
  private readonly workloadKinds: readonly string[];
  private readonly clusters = new Map<readonly Source[], Cluster>();

  constructor(
    private readonly project: Project,
    plans: readonly RenderPlan[],
    private readonly cache: SourceCache,
    private readonly base?: Catalog,
  ) {
    this.files = project.files
      .filter((path) => !plans.some((plan) => plan.claimed.has(path)))
      .map((path) => new FileSource(path, project.store, cache));
    this.units = plans.flatMap((plan) => plan.units.map((unit) => new UnitSource(unit, project, cache)));
    this.sources = [...this.files, ...this.units];
    this.workloadKinds = workloadTypes(project.config.templatePaths).map(kindOf);
  }

  clusterOf(source: Source): Cluster {
    const near = this.near(source);
    const cluster = this.clusters.get(near) ?? this.makeCluster(source, near);
    this.clusters.set(near, cluster);
    return cluster;
  }

  private makeCluster(source: Source, near: readonly Source[]): Cluster {
    const { facts } = source;
    const { base } = this;
    // With no cluster configured, anything in the project may be applied along with this.
    const all = facts.name === undefined ? this.sources : this.withUnassigned(facts);
    const unreadable = lazy(() => near.flatMap((neighbour) => neighbour.reading()?.unreadable ?? []));
    return {
      name: facts.name,
      release: facts.release,
      featureGates: facts.featureGates,
      nodePortRange: facts.nodePortRange,
      configuredPools: facts.configuredPools,
      complete: facts.complete,
      schemaPaths: facts.schemaPaths,
      nearby: (type) => this.find(near, type),
      all: (type) => this.find(all, type),
      project: (type) => this.find(this.sources, type),
      supplied: (purpose, type) => this.find(this.sourcesAt(facts.suppliedFiles[purpose]), type),
      formerly: (type) => (base ? base.find(base.near(source), type) : NOTHING),
      installedElsewhere: (kind, name, namespace) => facts.installedElsewhere(kind, name, namespace),
      unreadableMentions: (text) => unreadable().some((document) => document.includes(text)),
    };
  }

  private readonly neighbourhoods = lazy(() => groupBy(this.sources, neighbourhoodOf));

  private near(source: Source): readonly Source[] {
    return this.neighbourhoods().get(neighbourhoodOf(source)) ?? [];
  }

  /** Files in no cluster are often shared by all, so they can clear a finding in any. */
  private readonly withUnassigned = memoize((facts: Facts) =>
    this.sources.filter((source) => source.facts === facts || source.facts.name === undefined),
  );

  private readonly sourcesAt = memoize((paths: readonly string[]) =>
    paths.map((path) => new FileSource(path, this.project.store, this.cache)),
  );

  private readonly setsOf = memoize((_: readonly Source[]) => new Map<string, ResourceSet>());

  private find(sources: readonly Source[], type: string): ResourceSet {
    const sets = this.setsOf(sources);
    let set = sets.get(type);
    if (!set) {
      const resources = this.collect(sources, type);
      set = resources.length > 0 ? new ResourceSet(resources) : NOTHING;
      sets.set(type, set);
    }
    return set;
  }

  private collect(sources: readonly Source[], type: string): Resource[] {
    const kinds = type === WORKLOADS ? this.workloadKinds : [kindOf(type)];
    const found: Resource[] = [];
    for (const source of sources) {
      if (!source.mayDeclare(kinds)) continue;
      const reading = source.reading();
      if (!reading && source instanceof UnitSource) this.wanted.add(source);
      for (const resource of (reading && declaredIn(reading).get(type)) ?? []) found.push(resource);
    }
    return found;
  }
}

function kindOf(type: string): string {
  return type.split(".", 1)[0] ?? type;
}

function neighbourhoodOf({ facts, scope }: Source): Facts | string {
  return facts.name === undefined ? scope : facts;
}

const declaredIn = memoize((reading: Reading): ReadonlyMap<string, Resource[]> => {
  const whole = reading.resources.filter((resource) => !resource.partial && !originOf(resource).dormant);
  const workloads = whole.filter((resource) => resource.pod);
  return groupBy(whole, (resource) => resource.type).set(WORKLOADS, workloads);
});
