// Input within the limits on which a careless reader or pattern takes quadratic time. Each is sized so that it would
// then outlast the test.
import { describe, expect, it } from "vitest";
import { read } from "../support/cli.js";
import { configMap } from "../support/manifests.js";
import { scratch } from "../support/scratch.js";
import { widget, widgetCrd } from "../support/widgets.js";
import { bounded, CROWD, lintBeside, MEGABYTES, pod, repeat, withBystander } from "./inputs.js";

const LONG = 500_000;
const service = (name) =>
  `apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {type: ExternalName, externalName: "${name}"}\n`;
const noise = () => Buffer.from(Array.from({ length: LONG }, (_, i) => (i * i + (i >> 8)) % 251));

function expectRules(files, rules) {
  const { failures, findings } = lintBeside(withBystander(files));
  expect([failures, findings.map(({ rule }) => rule)]).toEqual([[], rules]);
}

describe("awkward text is linted", () => {
  it.each([
    ["one huge line", () => configMap("a", `  a: ${"x".repeat(Math.max(MEGABYTES, 2) * 1e6)}\n`), ["invalid-data"]],
    ["trailing blanks", () => configMap("a", `  a: 1${" ".repeat(LONG)}\n`), ["wrong-type"]],
    ["blank lines", () => configMap("a", `  a: 1${" \n".repeat(LONG)}`), ["wrong-type"]],
    ["binary data", noise, []],
    ["a manifest that ends in zero bytes", () => configMap("a") + "\0".repeat(3e6), ["yaml-syntax"]],
    [
      "a map of many keys",
      () =>
        configMap(
          "a",
          repeat(CROWD, (i) => `  k${i}: ""\n`),
        ),
      [],
    ],
    [
      "one key many times",
      () =>
        configMap(
          "a",
          repeat(CROWD, (i) => `  k: v${i}\n`),
        ),
      ["duplicate-key"],
    ],
    ["placeholders that never close", () => configMap("a", `  a: "${"${ $( <a __A {{".repeat(LONG / 50)}"\n`), []],
    ["stacked suppressions", () => configMap("a", `${"  # kubemend-ignore wrong-type\n".repeat(CROWD)}  a: 1\n`), []],
    ["suppressions on one line", () => configMap("a", `  a: 1${" # kubemend-ignore wrong-type".repeat(CROWD)}\n`), []],
    [
      "a suppression under many dashes",
      () => pod(`    args:\n    - "${"- ".repeat(LONG)}"\n      # kubemend-ignore wrong-type\n`),
      [],
    ],
    [
      "a quantity of many digits",
      () => pod(`    resources: {limits: {cpu: "${"1".repeat(LONG)}!"}}\n`),
      ["invalid-quantity"],
    ],
    ["a host of many slashes", () => service(`${" /".repeat(LONG)}\\n!`), ["invalid-service"]],
    [
      "base64 of much padding",
      () => configMap("a", `  a: "${"=".repeat(LONG)}!"\n`).replace("ConfigMap", "Secret"),
      ["invalid-data"],
    ],
  ])("%s", (_, text, rules) => expectRules({ "a.yaml": text() }, rules));

  it("a CRD's pattern that would backtrack", () => {
    const crd = widgetCrd('{type: string, pattern: "^(a+)+$"}');
    expectRules({ "crd.yaml": crd, "a.yaml": widget(`${"a".repeat(LONG)}b`) }, ["violated-constraint"]);
  });

  it("a CRD that nests nearly as deep as YAML may", () => {
    const schema = `${'{"type": "object", "properties": {"a": '.repeat(140)}{"type": "string"}${"}}".repeat(140)}`;
    const crd = widgetCrd("deep").replace("deep", schema);
    expectRules({ "crd.yaml": crd, "a.yaml": widget(`${"{a: ".repeat(140)}1${"}".repeat(140)}`) }, ["wrong-type"]);
  });

  it("a JSON Schema whose alternatives refer to themselves", () => {
    const self = { $ref: "#/definitions/a" };
    const definitions = {
      a: { anyOf: [self, self], not: { $ref: "#/definitions/b" } },
      b: { properties: { b: { $ref: "#/definitions/b" } } },
    };
    const schema = JSON.stringify({ properties: { spec: self }, definitions });
    expectRules({ ".kubemend.yaml": "schemas: [s]", "s/widget_v1.json": schema, "a.yaml": widget("{a: 1}") }, []);
  });

  it("a suppression inside a block scalar is text, and one after it counts", () => {
    const data = "  a: |\n    x\n\n    # kubemend-ignore wrong-type\n  b: 1\n  # kubemend-ignore wrong-type\n  c: 1\n";
    expect(lintBeside(withBystander({ "a.yaml": configMap("a", data) })).findings).toMatchObject([
      { path: ["data", "b"] },
    ]);
  });
});

describe.each(["__proto__", "constructor", "toString"])("the word %s", (word) => {
  it("is an ordinary key, which survives a fix beside it", () => {
    const cwd = scratch({ "a.yaml": configMap("a", `  ${word}: 1\n  b: 2\n`) });
    expect(bounded(cwd, ["--fix"]).status).toBe(0);
    expect(read(cwd, "a.yaml")).toBe(configMap("a", `  ${word}: "1"\n  b: "2"\n`));
  });

  it("is no field, kind, version, rule or name that exists", () => {
    const files = {
      "field.yaml": `${configMap("a")}${word}: {immutable: 1}\n`,
      "kind.yaml": `apiVersion: v1\nkind: ${word}\nmetadata: {name: a}\n`,
      "name.yaml": pod(`  serviceAccountName: ${word}\n  nodeSelector: {${word}: ${word}}\n`),
      "rule.yaml": `# kubemend-ignore ${word}\n${configMap("b")}`,
      "version.yaml": `apiVersion: ${word}\nkind: ConfigMap\nmetadata: {name: c}\n`,
    };
    const { failures, findings } = lintBeside(withBystander(files));
    expect(failures).toEqual([]);
    expect(findings).toContainEqual(expect.objectContaining({ file: "field.yaml", rule: "unknown-field" }));
    expect(findings).toContainEqual(expect.objectContaining({ file: "rule.yaml", rule: "unknown-suppression" }));
    expect(JSON.stringify(findings)).not.toMatch(/native code|\[object/);
  });

  it.each([
    ["a flag", {}, ["--rule", word]],
    ["config", { ".kubemend.yaml": `rules: {${word}: error}` }, []],
    ["a rule's options", { ".kubemend.yaml": `rules: {cni-missing-toleration: {options: {${word}: 1}}}` }, []],
  ])("is a mistake in %s", (_, files, args) => {
    const { status, stderr } = bounded(withBystander(files), args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(`^kubemend: .*${word}.*\n$`))]);
  });
});
