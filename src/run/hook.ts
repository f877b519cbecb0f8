import { join, resolve } from "node:path";
import type { Project } from "../discover/project.js";
import { gitRoot } from "../discover/walk.js";
import { gitList } from "../history/git.js";

/** A commit holds no untracked file, so none may block it or excuse it. */
export function withoutUntracked(project: Project, passed: readonly string[], cwd: string): Project {
  const top = gitRoot(project.root);
  if (top === undefined) return project;
  const untracked = new Set(
    gitList(top, ["ls-files", "-z", "--others", "--exclude-standard"]).map((name) => join(top, name)),
  );
  for (const name of passed) untracked.delete(resolve(cwd, name));
  const files = project.files.filter((file) => !untracked.has(file));
  return { ...project, files, named: new Set(files.filter((file) => project.named.has(file))) };
}
