import { truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { configMap, numberInConfigMap } from "../support/manifests.js";
import { describeWith } from "../support/requirements.js";
import { scratch } from "../support/scratch.js";
import { widget } from "../support/widgets.js";
import { ALIAS_BOMB, bounded, CROWD, CYCLE, chart, DEEP, expectRefusal, pod, repeat, withBystander } from "./inputs.js";

const EXPLOSIVE = [
  ["an alias bomb", ALIAS_BOMB, "500,000 nodes added by aliases"],
  ["a cyclic anchor", CYCLE, "inside its own anchor"],
  ["deep nesting", DEEP, "300 levels of nesting"],
];
const TOO_MANY_FINDINGS = "2,000 findings on one object";

describe("a manifest past a limit is refused, and the others are linted", () => {
  it.each([
    ...EXPLOSIVE.map(([title, text, limit]) => [title, () => configMap("a") + text, limit]),
    ["deep nesting ahead of its kind", () => `{${DEEP.trim()}, apiVersion: v1, kind: Pod}`, "300 levels of nesting"],
    ["too many documents", () => configMap("a") + "---\n".repeat(250_001), "250,000 documents"],
    ["too long a list", () => pod(`    args: [${"a,".repeat(250_001)}]\n`), "250,000 entries"],
    [
      "too large an object",
      () => pod(repeat(21, (i) => `    list${i}: [${"a,".repeat(100_000)}]\n`)),
      "2,000,000 nodes",
    ],
    ["too many empty items", () => pod(`    args:\n${"    -\n".repeat(250_001)}`), "250,000 entries"],
    [
      "a map of faulty values",
      () =>
        configMap(
          "a",
          repeat(CROWD, (i) => `  k${i}: 1\n`),
        ),
      TOO_MANY_FINDINGS,
    ],
    ["a map of unknown keys", () => configMap("a") + repeat(CROWD, (i) => `k${i}: 1\n`), TOO_MANY_FINDINGS],
    ["faulty items on one line", () => pod(`    args: [${"1,".repeat(CROWD)}]\n`), TOO_MANY_FINDINGS],
    [
      "more faults in a status than a call takes arguments",
      () => pod(`status:\n  podIPs: [${"1,".repeat(200_000)}]\n`),
      TOO_MANY_FINDINGS,
    ],
    [
      "unknown suppressions",
      () =>
        configMap(
          "a",
          repeat(CROWD, (i) => `  k${i}: a # kubemend-ignore x\n`),
        ),
      TOO_MANY_FINDINGS,
    ],
  ])("%s", (_, text, limit) => expectRefusal(withBystander({ "a.yaml": text() }), "a.yaml", limit));

  it.each(EXPLOSIVE)("%s in a template", (_, text, limit) => {
    expectRefusal(withBystander({ "a.yaml.j2": configMap("{{ name }}") + text }), "a.yaml.j2", limit);
  });

  it("a policy that searches the cluster for each of many objects", () => {
    const policy = `{version: 1, id: p, message: m, match: {names: [map-*]}, assert: {cel: "cluster.all('ConfigMap').all(c, has(c.kind))"}}`;
    const maps = repeat(2300, (i) => `${configMap(`map-${i}`)}---\n`);
    const cwd = withBystander({ ".kubemend.yaml": "policies: [p.yaml]", "p.yaml": policy, "a.yaml": maps });
    expectRefusal(cwd, "a.yaml", "5,000,000 objects");
  });

  it("too many findings in all", () => {
    const text = repeat(101, () => `${pod(`    args: [${"1,".repeat(1000)}]\n`)}---\n`);
    expectRefusal(withBystander({ "a.yaml": text }), "a.yaml", "100,000 findings in a file");
  });

  it("too large a file", () => {
    const cwd = withBystander({ "a.yaml": configMap("a") });
    truncateSync(`${cwd}/a.yaml`, 128 * 2 ** 20 + 1);
    expectRefusal(cwd, "a.yaml", "128 MiB");
  });

  it("but not an object with exactly as many findings as the limit", () => {
    const cwd = scratch({ "a.yaml": pod(`    args: [${"1,".repeat(2000)}]\n`) });
    expect(bounded(cwd)).toMatchObject({ status: 1, stdout: expect.stringContaining("2000 errors") });
  });
});

describe("an object whose JSON Schema is past a limit is refused", () => {
  const chain = (length, link) => {
    const links = Array.from({ length }, (_, i) => [`d${i}`, link({ $ref: `#/definitions/d${i + 1}` })]);
    const definitions = { ...Object.fromEntries(links), [`d${length}`]: { type: "string" } };
    return JSON.stringify({ properties: { spec: { $ref: "#/definitions/d0" } }, definitions });
  };

  it.each([
    ["anyOf that doubles at each $ref", chain(40, (next) => ({ anyOf: [next, next] })), "500,000 steps"],
    ["allOf that doubles at each $ref", chain(40, (next) => ({ allOf: [next, next] })), "500,000 steps"],
    ["a long chain of $ref", chain(20_000, (next) => next), "500 levels"],
    ["deep nesting", `${'{"not":'.repeat(20_000)}{}${"}".repeat(20_000)}`, "500 levels"],
  ])("%s", (_, schema, limit) => {
    const files = { ".kubemend.yaml": "schemas: [s]", "s/widget_v1.json": schema, "a.yaml": widget("{a: 1}") };
    expectRefusal(withBystander(files), "a.yaml", limit);
  });
});

describe("settings past a limit stop the run, which would be wrong without them", () => {
  const cases = [...EXPLOSIVE, ["too long a file", repeat(30_000, (i) => `key${i}: 1\n`), "250,000 characters"]];
  const expectStop = (files, file, limit) => {
    const { status, stderr } = bounded(scratch({ ...files, "a.yaml": numberInConfigMap("a") }));
    expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(`^kubemend: ${file}.*${limit}.*\n$`))]);
  };

  it.each(cases)("%s in config", (_, text, limit) => expectStop({ ".kubemend.yaml": text }, ".kubemend.yaml", limit));

  it.each(cases)("%s in a policy", (_, text, limit) => {
    expectStop({ ".kubemend.yaml": "policies: [p.yaml]", "p.yaml": text }, "p.yaml", limit);
  });

  it("a glob whose braces multiply", () => {
    expectStop({ ".kubemend.yaml": `ignore: ["${"{a,b}".repeat(30)}"]` }, "the glob", "1,000 patterns");
  });

  it("but not a long baseline", () => {
    const cwd = scratch({ "a.yaml": repeat(3000, (i) => `${numberInConfigMap(`map-${i}`)}---\n`) });
    expect(bounded(cwd, ["--baseline", "b.json", "--update-baseline"]).stderr).toContain("3000 findings");
    expect(bounded(cwd, ["--baseline", "b.json"])).toMatchObject({ status: 0, stderr: "" });
  });
});

describeWith(["helm"], "a chart with such values is refused", () => {
  it.each([
    ["an alias bomb", ALIAS_BOMB, "alias"],
    ["a cyclic anchor", CYCLE, "anchor"],
    ["deep nesting", DEEP, "depth"],
  ])("%s", (_, values, cause) => expectRefusal(withBystander(chart(values)), "chart/values.yaml", cause));
});
