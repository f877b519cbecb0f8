import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./requirements.js";
import { scratch, writeFiles } from "./scratch.js";

export const BIN = join(ROOT, "dist/kubemend.cjs");

/** Runs the built command. */
export function kubemend(cwd, args, { input, env, nodeFlags = [] } = {}) {
  const options = {
    cwd,
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    env: { ...process.env, FORCE_COLOR: "", NO_COLOR: "", ...env },
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, [...nodeFlags, BIN, ...args], options);
  return { status, stdout, stderr };
}

export const read = (folder, name) => readFileSync(join(folder, name), "utf8");

/** `file rule` for each finding. */
export const found = (report) => report.findings.map(({ file, rule }) => `${file} ${rule}`);

export const GIT_ENV = {
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
  GIT_CONFIG_GLOBAL: "/dev/null",
};

export const git = (cwd, ...args) =>
  execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe", env: { ...process.env, ...GIT_ENV } }).trim();

/** Writes files, commits everything, and returns the commit's id. */
export function commit(folder, files = {}) {
  writeFiles(folder, files);
  git(folder, "add", "-A");
  git(folder, "commit", "-q", "--allow-empty", "-m", "change");
  return git(folder, "rev-parse", "HEAD");
}

/** A scratch repository with these files committed on `main`. */
export function repository(files) {
  const folder = scratch();
  git(folder, "init", "-q", "-b", "main");
  commit(folder, files);
  return folder;
}
