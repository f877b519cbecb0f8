import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { BUILT_IN_RULES } from "../../rules/registry.js";
import type { Config } from "../config/config.js";
import { findProjects } from "../discover/find-projects.js";
import type { Project } from "../discover/project.js";
import { Linter } from "../engine/linter.js";
import { RulePlan } from "../engine/rule-settings.js";
import { NEWEST_RELEASE, OLDEST_RELEASE, parseRelease } from "../kube/version.js";
import type { Failure } from "../model/report.js";
import type { Rule } from "../rule/definition.js";
import { nearestRelease } from "../schema/catalog.js";
import { unique } from "../support/collections.js";
import { UsageError } from "../support/errors.js";
import { listWords } from "../support/words.js";
import { checkKinds } from "./config-kinds.js";
import { withoutUntracked } from "./hook.js";
import type { RunOptions } from "./options.js";

export interface OpenProject {
  readonly linter: Linter;
  readonly notes: readonly string[];
}

/** Finds the projects that the paths belong to, and readies each for linting. A mistake throws a UsageError. */
export async function openProjects(options: RunOptions): Promise<{ projects: OpenProject[]; failures: Failure[] }> {
  const cwd = resolve(options.cwd ?? ".");
  const { hookFiles } = options;
  const { projects: found, failures } = findProjects({ ...options, cwd });
  const projects = hookFiles ? found.map((project) => withoutUntracked(project, hookFiles, cwd)) : found;
  const rules = await Promise.all(projects.map(({ config }) => loadRules(config, options.allowPlugins)));
  // In a repository of several projects, a flag may name a policy that only one of them has.
  const idsOfAll = rules.flatMap((loaded) => loaded.rules.map(({ id }) => id));
  return {
    projects: projects.map((project, index) => openProject(project, rules[index] ?? { rules: [] }, options, idsOfAll)),
    failures,
  };
}

interface LoadedRules {
  readonly rules: readonly Rule[];
  readonly skippedPlugins?: readonly string[];
}

/** The built-in rules, and the policies and plugins that a config names. */
export async function loadRules(config: Config, allowPlugins = false): Promise<LoadedRules> {
  if (!config.policies?.length && !config.plugins?.length) return { rules: BUILT_IN_RULES };
  const { loadUserRules } = await import("../policy/load.js");
  const takenIds = new Set(BUILT_IN_RULES.map(({ id }) => id));
  const { rules, skippedPlugins } = await loadUserRules(config, { allowPlugins, takenIds });
  return { rules: [...BUILT_IN_RULES, ...rules], skippedPlugins };
}

export function openProject(
  project: Project,
  { rules, skippedPlugins = [] }: LoadedRules,
  options: RunOptions,
  otherIds: readonly string[] = [],
): OpenProject {
  checkKinds(project.config);
  const lenient = skippedPlugins.length > 0;
  const skipRules = [...(options.skipRules ?? []), ...(lenient ? ["unknown-suppression"] : [])];
  const plan = new RulePlan(rules, project.config, { ...options, skipRules, otherIds }, lenient);
  const linter = new Linter(project, plan, {
    release: releaseOf(options.kubernetesVersion),
    nodeFiles: existingFiles("--nodes", options.nodes, options.cwd),
    values: existingFiles("--values", options.values, options.cwd),
    set: options.set ?? [],
    allowRemote: options.allowRemote ?? false,
    progress: options.progress,
  });

  const { unassigned, configured } = linter.clusters;
  const notes = unique([unassigned, ...configured].map(({ release }) => release)).flatMap(releaseNote);
  return { linter, notes: [...notes, ...pluginNotes(skippedPlugins)] };
}

export function pluginNotes(skipped: readonly string[] = []): string[] {
  return skipped.length > 0
    ? [`Plugins were not loaded: ${listWords(skipped)}. Pass --allow-plugins to run them.`]
    : [];
}

function releaseOf(version: string | undefined): number | undefined {
  if (version === undefined) return undefined;
  const release = parseRelease(version);
  if (release !== undefined) return release;
  throw new UsageError(`--kubernetes-version: "${version}" is not a release such as 1.${NEWEST_RELEASE}`);
}

function releaseNote(release: number): string[] {
  const nearest = nearestRelease(release);
  if (nearest === release) return [];
  return [
    `Schemas cover Kubernetes 1.${OLDEST_RELEASE} to 1.${NEWEST_RELEASE}, so fields are checked as for 1.${nearest}; API versions are checked for 1.${release}.`,
  ];
}

function existingFiles(flag: string, paths: readonly string[] = [], cwd = "."): string[] {
  return paths.map((path) => {
    if (/^[a-z][a-z0-9+.-]*:\/\//i.test(path))
      throw new UsageError(`${flag}: ${path} is a URL; kubemend reads only files`);
    if (!existsSync(resolve(cwd, path))) throw new UsageError(`${flag}: no such file: ${path}`);
    return resolve(cwd, path);
  });
}
