import { dirname } from "node:path";
import type { Cluster } from "../cluster/cluster.js";
import { ClusterMap, type FactOverrides } from "../cluster/facts.js";
import type { Project } from "../discover/project.js";
import { ancestors } from "../files/paths.js";
import type { SourceFile } from "../files/source-file.js";
import type { Resource } from "../kube/resource.js";
import type { Failure, Unchecked } from "../model/report.js";
import { RENDERERS } from "../render/renderers.js";
import { originOf } from "../sources/origin.js";
import { emptyReading, type Reading } from "../sources/reading.js";
import type { RenderOptions, RenderPlan } from "../sources/renderer.js";
import { unique } from "../support/collections.js";
import { lazy } from "../support/lazy.js";
import { Catalog } from "./catalog.js";
import { diagnose } from "./diagnose.js";
import { type Diagnosis, mergeRepeats } from "./diagnosis.js";
import type { RulePlan } from "./rule-settings.js";
import { type RuleOutput, runRules } from "./run-rules.js";
import { coveredInOthers } from "./sift.js";
import { type Source, SourceCache, UnitSource } from "./source.js";
import { writePolicy } from "./write-policy.js";

interface LinterOptions extends FactOverrides, RenderOptions {
  /** Told what is under way, often. */
  readonly progress?: (activity: string, done: number, total: number) => void;
}

/** The verdict on one state of a project's files. Files are named by absolute path. */
export interface Analysis {
  readonly project: Project;
  readonly diagnoses: readonly Diagnosis[];
  /** The objects that were checked, with the cluster of each group. */
  readonly checked: readonly { readonly resources: readonly Resource[]; readonly cluster: Cluster }[];
  /** The files that hold manifests. */
  readonly files: readonly string[];
  readonly unchecked: readonly Unchecked[];
  readonly unvalidated: readonly Resource[];
  readonly failures: readonly Failure[];
}

interface Checked {
  readonly source: Source;
  readonly reading: Reading;
  readonly cluster: Cluster;
  readonly output: RuleOutput;
}

/** Lints states of one project: as it is on disk, with fixes pending, or as it was at another commit. */
export class Linter {
  readonly clusters: ClusterMap;
  readonly refusalToWrite: (file: SourceFile) => string | undefined;
  private readonly cache: SourceCache;

  constructor(
    readonly project: Project,
    readonly plan: RulePlan,
    private readonly options: LinterOptions,
  ) {
    this.clusters = new ClusterMap(project.config, options);
    this.cache = new SourceCache(project, this.clusters);
    this.refusalToWrite = writePolicy(project);
  }

  /** The same rules and flags under another config. */
  withConfigOf(project: Project): Linter {
    return new Linter(project, this.plan.withConfig(project.config), this.options);
  }

  /** `base` is an earlier state, in which rules can look for what has since gone. */
  async analyse(project: Project = this.project, base?: Project): Promise<Analysis> {
    const plans = this.planRenders(project);
    const checked = await this.check(project, plans, base);
    const diagnoses: Diagnosis[] = [];
    const covered = checked.flatMap(({ output }) => output.onObjects.flatMap(coveredInOthers));
    const isRepeat = repeatFilter();
    for (const { source, reading, cluster, output } of checked) {
      if (output.onObjects.length === 0 && output.onText.length === 0) continue;
      for (const diagnosis of await diagnose(output, reading.resources, covered, this.refusalToWrite)) {
        if (isReported(diagnosis, source, project) && !isRepeat(diagnosis, cluster)) diagnoses.push(diagnosis);
      }
    }

    const isNamed = ({ file }: { file?: string }): boolean => file === undefined || project.named.has(file);
    const ofChecked = <T>(select: (part: Checked) => readonly T[]): T[] => checked.flatMap(select);
    return {
      project,
      diagnoses: mergeRepeats(diagnoses),
      checked: checked.map(({ reading, cluster }) => ({
        resources: reading.resources.filter((resource) => !originOf(resource).dormant),
        cluster,
      })),
      files: unique(ofChecked(({ reading }) => filesOf(reading))),
      unchecked: [
        ...plans.flatMap((plan) => plan.unchecked).filter(isNamed),
        ...ofChecked(({ reading, output }) => [...reading.unchecked, ...output.unchecked]),
      ],
      unvalidated: ofChecked(({ output }) => output.unvalidated),
      failures: [
        ...plans.flatMap((plan) => plan.failures).filter(isNamed),
        ...ofChecked(({ reading, output }) => [...reading.failures, ...output.failures]),
      ],
    };
  }

  private planRenders(project: Project): RenderPlan[] {
    return RENDERERS.map((renderer) => renderer(project, this.options));
  }

  /** Rules cannot wait for a render, so they run again if they looked into a unit that was not yet rendered. */
  private async check(project: Project, plans: readonly RenderPlan[], base?: Project): Promise<Checked[]> {
    const basePlans = base && this.planRenders(base);
    const isNeeded = unitFilter(project);
    for (;;) {
      const baseCatalog = base && basePlans && new Catalog(base, basePlans, this.cache);
      const catalog = new Catalog(project, plans, this.cache, baseCatalog);
      const units = catalog.units.filter(isNeeded);
      await this.render(units.filter((unit) => !unit.isRead));
      const sources = [...catalog.files.filter(({ path }) => project.named.has(path)), ...units];
      // Reading them first spares each look-up a scan of their text.
      for (const [index, source] of sources.entries()) {
        this.options.progress?.("Reading", index, sources.length);
        source.reading();
      }
      const checked = sources.map((source, index): Checked => {
        this.options.progress?.("Checking", index, sources.length);
        const reading = source.reading() ?? emptyReading();
        const cluster = catalog.clusterOf(source);
        return { source, reading, cluster, output: runRules(reading, cluster, this.plan) };
      });
      const wanted = [...catalog.wanted, ...(baseCatalog?.wanted ?? [])];
      if (wanted.length === 0) return checked;
      await this.render(wanted);
    }
  }

  private async render(units: readonly UnitSource[]): Promise<void> {
    let done = 0;
    await Promise.all(
      units.map(async (unit) => {
        await unit.render();
        this.options.progress?.("Rendering", ++done, units.length);
      }),
    );
  }
}

/** Of the findings that hold for a whole cluster, the first stands for the rest. */
function repeatFilter(): (diagnosis: Diagnosis, cluster: Cluster) => boolean {
  const seen = new Set<string>();
  return ({ rule, oncePerCluster }, { name }) => {
    if (!oncePerCluster) return false;
    const key = JSON.stringify([rule.id, name]);
    const isRepeat = seen.has(key);
    seen.add(key);
    return isRepeat;
  };
}

function unitFilter({ named }: Project): (source: UnitSource) => boolean {
  const namedOrAbove = lazy(() => new Set([...named, ...unique([...named].map(dirname)).flatMap(ancestors)]));
  return ({ unit }) => unit.named || unit.inputs.some((input) => namedOrAbove().has(input));
}

function filesOf({ resources, documents }: Reading): string[] {
  return [...resources.map(({ origin }) => origin.file), ...documents.map(({ file }) => file.path)];
}

function isReported({ place, resources }: Diagnosis, source: Source, project: Project): boolean {
  if (!(source instanceof UnitSource)) return true;
  const files = [place.file.path, ...resources.map(({ origin }) => origin.file)];
  if (project.ignores(place.file.path)) return false;
  return source.unit.named || files.some((file) => project.named.has(file));
}
