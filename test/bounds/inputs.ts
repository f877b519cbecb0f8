import { expect } from "vitest";
import { kubemend } from "../support/cli.js";
import { configMap, numberInConfigMap } from "../support/manifests.js";
import { scratch } from "../support/scratch.js";

/** The size of a cluster dump and of the longest line. The figures in docs/limits.md are for 50. */
export const MEGABYTES = Number(process.env.BOUNDS_MB ?? 1);

/** The length of a crowded map or list: 200,000 at 50 MB, and always past the limit on findings. */
export const CROWD = Math.min(Math.max(MEGABYTES * 4000, 20_000), 200_000);

export const repeat = (times, text) => Array.from({ length: times }, (_, i) => text(i)).join("");

export const ALIAS_BOMB = `a0: &a0 [x, x]\n${repeat(12, (i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]\n`)}`;
export const CYCLE = "a: &a\n  b: *a\n";
export const DEEP = `a: ${"[".repeat(20_000)}${"]".repeat(20_000)}\n`;

export const pod = (rest) =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: web\n    image: web:1\n${rest}`;

export const chart = (values, template = configMap("c", "  a: {{ .Values.a | toJson | quote }}\n")) => ({
  "chart/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n",
  "chart/values.yaml": values,
  "chart/templates/map.yaml": template,
});

const BYSTANDER = "other/map.yaml";

export const withBystander = (files = {}) => scratch({ ...files, [BYSTANDER]: numberInConfigMap("bystander") });

/** Runs the built command with a heap of 1 GB. */
export const bounded = (cwd, args = [], options = {}) =>
  kubemend(cwd, ["lint", ...args], { ...options, nodeFlags: ["--max-old-space-size=1024"] });

/** Proves that the bystander was linted, and gives the rest of the report. */
export function lintBeside(cwd, args = [], options = {}) {
  const { status, stdout, stderr } = bounded(cwd, ["--format", "json", ...args], options);
  expect(stdout, stderr).not.toBe("");
  const { findings, failures, unchecked } = JSON.parse(stdout);
  expect(findings).toContainEqual(expect.objectContaining({ file: BYSTANDER, rule: "wrong-type" }));
  return { status, stderr, failures, unchecked, findings: findings.filter(({ file }) => file !== BYSTANDER) };
}

export function expectRefusal(cwd, file, cause, args = [], options = {}) {
  const { status, stderr, failures } = lintBeside(cwd, args, options);
  expect(failures).toMatchObject([{ file, message: expect.stringContaining(cause) }]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`kubemend: ${file}`)]);
}
