import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { parse } from "yaml";
import { commit, git, read, repository } from "../support/cli.js";
import { ROOT } from "../support/requirements.js";
import { scratch } from "../support/scratch.js";
import { mockGitHub, TOKEN } from "./mock-github.js";

const ACTION = parse(read(ROOT, "action.yml"));

/** `topic` branches off `base` with the files `head`, and then `main` moves on with `later`. Null deletes a file. */
export async function pullRequest({ base = {}, head, later = {} }) {
  const origin = repository({ "README.md": "shop\n", ...base });
  const commitOn = (branch, files) => {
    git(origin, "checkout", "-q", "-B", branch, "main");
    const entries = Object.entries(files);
    for (const [name] of entries.filter(([, text]) => text === null)) rmSync(join(origin, name));
    return commit(origin, Object.fromEntries(entries.filter(([, text]) => text !== null)));
  };
  const baseSha = git(origin, "rev-parse", "main");
  const headSha = commitOn("topic", head);
  const mainSha = commitOn("main", { "README.md": "the shop\n", ...later });
  git(origin, "checkout", "-q", "-b", "merge");
  git(origin, "merge", "-q", "--no-ff", "--no-edit", "topic");
  const event = { pull_request: { number: 1, base: { sha: baseSha }, head: { sha: headSha } } };
  const github = await mockGitHub(origin);
  return { github, workspace: checkOut(github, "merge"), eventName: "pull_request", event, baseSha, mainSha };
}

/** As actions/checkout does by default: one commit, detached. */
export function checkOut({ origin, url }, ref) {
  const workspace = scratch();
  git(workspace, "init", "-q");
  git(workspace, "fetch", "-q", "--depth=1", `file://${origin}`, ref);
  git(workspace, "checkout", "-q", "--detach", "FETCH_HEAD");
  git(workspace, "remote", "add", "origin", `${url}/${basename(origin)}`);
  return workspace;
}

/** Runs the steps of action.yml as GitHub's runner would. The first, which builds, runs once for the suite. */
export function actionRunner() {
  const [buildStep, lintStep] = ACTION.runs.steps;
  let temp = "";
  beforeAll(async () => {
    expect(ACTION.runs.steps).toHaveLength(2);
    temp = mkdtempSync(join(tmpdir(), "kubemend runner-"));
    const cwd = join(temp, "workspace");
    mkdirSync(cwd);
    expect(await runStep(buildStep, cwd, { RUNNER_TEMP: temp }, {})).toMatchObject({ status: 0 });
    // It can be removed like this only if the step left it empty.
    rmdirSync(cwd);
  });
  afterAll(() => rmSync(temp, { recursive: true, force: true }));

  return async ({ github, workspace, eventName, event }, inputs = {}) => {
    const files = scratch({ event: JSON.stringify(event), output: "", summary: "" });
    const env = {
      RUNNER_TEMP: temp,
      GITHUB_WORKSPACE: workspace,
      GITHUB_REPOSITORY: "acme/shop",
      GITHUB_SERVER_URL: github.url,
      GITHUB_API_URL: `${github.url}/api`,
      GITHUB_EVENT_NAME: eventName,
      GITHUB_EVENT_PATH: join(files, "event"),
      GITHUB_OUTPUT: join(files, "output"),
      GITHUB_STEP_SUMMARY: join(files, "summary"),
    };
    const context = { "github.token": TOKEN };
    for (const [name, input] of Object.entries(ACTION.inputs)) {
      context[`inputs.${name}`] = String(inputs[name] ?? evaluate(input.default, context));
    }
    const { status, log } = await runStep(lintStep, workspace, env, context);
    for (const [, name, value] of read(files, "output").matchAll(/^(.+?)=(.*)$/gm)) {
      context[`steps.${lintStep.id}.outputs.${name}`] = value;
    }
    const outputs = Object.entries(ACTION.outputs).map(([name, { value }]) => [name, evaluate(value, context)]);
    const annotations = [...log.matchAll(/^::\w+ file=(.*?),line=(\d+),.*?title=(.*?)::/gm)];
    return {
      status,
      log,
      summary: read(files, "summary"),
      outputs: Object.fromEntries(outputs),
      annotated: annotations.map(([, file, line, rule]) => `${file}:${line} ${rule}`),
    };
  };
}

const evaluate = (text, context) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => context[name] ?? "");

function runStep(step, cwd, runnerEnv, context) {
  const script = join(runnerEnv.RUNNER_TEMP, "step.sh");
  writeFileSync(script, evaluate(step.run, context));
  const stepEnv = Object.entries(step.env ?? {}).map(([name, value]) => [name, evaluate(value, context)]);
  const env = { ...process.env, GITHUB_ACTION_PATH: ROOT, ...runnerEnv, ...Object.fromEntries(stepEnv) };
  const args = ["--noprofile", "--norc", "-eo", "pipefail", script];
  return new Promise((resolve) =>
    execFile(step.shell, args, { cwd, env, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, log: stdout + stderr }),
    ),
  );
}
