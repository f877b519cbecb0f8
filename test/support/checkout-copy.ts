import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { commit, git } from "./cli.js";
import { ROOT } from "./requirements.js";

/** An environment in which npm takes what `npm ci` left in its cache, and asks the registry for little else. */
export const QUICK_NPM = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" };

/** Makes `folder` a repository of this checkout as it is now, committed or not, and returns the commit's id. */
export function copyCheckout(folder) {
  const names = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard", ":!test", ":!docs");
  for (const name of names.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, name), join(folder, name));
  }
  git(folder, "init", "-q", "-b", "main");
  return commit(folder);
}
