import { dirname, join } from "node:path";
import type { Config } from "../config/config.js";
import { defaultConfig, loadConfig } from "../config/load.js";
import type { Project } from "../discover/project.js";
import { gitRoot, isWalked } from "../discover/walk.js";
import type { FileStore } from "../files/file-store.js";
import { isWithin, relativePath } from "../files/paths.js";
import { SourceFile } from "../files/source-file.js";
import { compareText } from "../support/collections.js";
import { UsageError } from "../support/errors.js";
import { commitOf, gitList, readBlobs } from "./git.js";

/** A project as it was at a commit: the files of today, with what has changed since laid over them. */
export interface Base {
  readonly project: Project;
  /** The files that have been added, changed or deleted since. */
  readonly changed: ReadonlySet<string>;
  readonly deleted: ReadonlySet<string>;
}

export function baseAt(project: Project, ref: string): Base {
  const top = gitRoot(project.root);
  if (top === undefined) throw new UsageError(`--changed-since: ${project.root} is not in a git work tree`);
  const commit = commitOf(top, ref);
  if (commit === undefined) throw new UsageError(`--changed-since: "${ref}" is not a commit that this clone has`);

  const { blobIds, links } = treeAt(top, commit);
  const differing = gitList(top, ["diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", commit, "--"]);
  const isRelevant = (path: string): boolean =>
    path === project.config.file || project.named.has(path) || isWalked(relativePath(project.root, path));
  const altered = differing.map((name) => join(top, name)).filter((path) => isRelevant(path) && blobIds.has(path));
  const blobs = readBlobs(
    top,
    altered.map((path) => blobIds.get(path) ?? ""),
  );
  // A submodule's files are in no commit of this repository.
  const isNew = (path: string): boolean => !blobIds.has(path) && !links.has(path) && gitRoot(dirname(path)) === top;

  const overlay = new Map<string, SourceFile | null>([
    ...[...project.files, project.config.file ?? []]
      .flat()
      .filter(isNew)
      .map((path) => [path, null] as const),
    ...altered.map((path, i) => [path, SourceFile.decode(path, blobs[i] ?? Buffer.alloc(0))] as const),
  ]);
  const inProject = (path: string): boolean => isWithin(path, project.root) && !project.ignores(path);
  const deleted = altered.filter((path) => inProject(path) && !project.store.tryRead(path));
  const store = project.store.with(overlay);
  const files = [...project.files.filter((path) => overlay.get(path) !== null), ...deleted].sort(compareText);
  const config =
    project.config.file && overlay.has(project.config.file) ? configIn(store, project.config) : project.config;
  return { project: { ...project, store, files, config }, changed: new Set(overlay.keys()), deleted: new Set(deleted) };
}

/** A symlink's blob is only the name of its target, so links are kept apart. */
function treeAt(top: string, commit: string): { blobIds: Map<string, string>; links: Set<string> } {
  const blobIds = new Map<string, string>();
  const links = new Set<string>();
  for (const line of gitList(top, ["ls-tree", "-r", "-z", commit])) {
    const [, mode, id = "", name = ""] = /^(\d+) blob (\w+)\t(.*)$/s.exec(line) ?? [];
    if (mode === "120000") links.add(join(top, name));
    else if (mode) blobIds.set(join(top, name), id);
  }
  return { blobIds, links };
}

/** Declaring a pool or turning a rule on introduces findings too. A config that was broken then counts as today's. */
function configIn(store: FileStore, today: Config): Config {
  if (today.file === undefined || !store.tryRead(today.file)) return defaultConfig(today.folder);
  try {
    return loadConfig(today.file, today.folder, store);
  } catch (error) {
    if (error instanceof UsageError) return today;
    throw error;
  }
}
