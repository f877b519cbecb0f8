import type { Cluster } from "../cluster/cluster.js";
import type { Facts } from "../cluster/facts.js";
import { NOTHING } from "../cluster/resource-set.js";
import type { Project } from "../discover/project.js";
import { workloadTypes } from "../kube/pod-template.js";
import type { RenderPlan } from "../sources/renderer.js";
import { groupBy } from "../support/collections.js";
import { lazy, memoize } from "../support/lazy.js";
import { FileSource, type Source, type SourceCache, UnitSource } from "./source.js";
import { kindOf, SourceIndex } from "./source-index.js";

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
    const all = this.indexOf(facts.name === undefined ? this.sources : this.withUnassigned(facts));
    const nearby = this.indexOf(near);
    const project = this.indexOf(this.sources);
    const unreadable = lazy(() => near.flatMap((neighbour) => neighbour.reading()?.unreadable ?? []));
    return {
      name: facts.name,
      release: facts.release,
      featureGates: facts.featureGates,
      nodePortRange: facts.nodePortRange,
      configuredPools: facts.configuredPools,
      complete: facts.complete,
      schemaPaths: facts.schemaPaths,
      nearby: (type) => nearby.find(type),
      all: (type) => all.find(type),
      project: (type) => project.find(type),
      supplied: (purpose, type) => this.indexOf(this.sourcesAt(facts.suppliedFiles[purpose])).find(type),
      formerly: (type) => (base ? base.indexOf(base.near(source)).find(type) : NOTHING),
      installedElsewhere: (kind, name, namespace) => facts.installedElsewhere(kind, name, namespace),
      unreadableMentions: (text) => unreadable().some((document) => document.includes(text)),
    };
  }

  private readonly indexOf = memoize(
    (sources: readonly Source[]) => new SourceIndex(sources, this.workloadKinds, this.wanted),
  );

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
}

function neighbourhoodOf({ facts, scope }: Source): Facts | string {
  return facts.name === undefined ? scope : facts;
}
