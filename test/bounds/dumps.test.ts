import { dump } from "js-yaml";
import { describe, expect, it } from "vitest";
import { read } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { bounded, MEGABYTES } from "./inputs.js";

const FAULTY_ONE_IN = 20;

function deployment(index, faulty) {
  const labels = { app: `app-${index}` };
  const container = {
    name: "app",
    image: "example.com/app:1",
    imagePullPolicy: faulty && index % FAULTY_ONE_IN === 0 ? "always" : "Always",
    ports: [{ containerPort: 80, name: "http", protocol: "TCP" }],
    env: Array.from({ length: 6 }, (_, i) => ({ name: `SETTING_${i}`, value: `value ${i}` })),
    resources: { limits: { cpu: "1", memory: "1Gi" } },
  };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    // Text that looks like an anchor must not make a List one document to edit.
    metadata: { name: labels.app, namespace: `team-${index % 200}`, labels, annotations: { note: "a: &b c" } },
    spec: {
      replicas: 2,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    },
    status: { replicas: 2, conditions: [{ type: "Available", status: "True", reason: "MinimumReplicasAvailable" }] },
  };
}

const yaml = (value) => dump(value, { noArrayIndent: true, noRefs: true });
const list = (items) => ({ apiVersion: "v1", items, kind: "List" });

describe(`a cluster dump of ${MEGABYTES} MB`, () => {
  it.each([
    ["a YAML List", "dump.yaml", (items) => yaml(list(items))],
    ["a JSON List", "dump.json", (items) => JSON.stringify(list(items), null, 4)],
    ["a JSON List on one line", "dump.json", (items) => JSON.stringify(list(items))],
    ["documents", "dump.yaml", (items) => items.map(yaml).join("---\n")],
  ])(
    "as %s is linted and fixed",
    (_, name, write) => {
      const text = (length, faulty) => write(Array.from({ length }, (_, index) => deployment(index, faulty)));
      const objects = Math.ceil((MEGABYTES * 1e6) / (text(100).length / 100));
      const faults = Math.ceil(objects / FAULTY_ONE_IN);
      const cwd = scratch({ [name]: text(objects, true) });

      const linted = bounded(cwd);
      expect([linted.status, linted.stderr]).toEqual([1, ""]);
      expect(linted.stdout.slice(-200)).toContain(`${faults} errors; checked ${objects} objects`);

      expect(bounded(cwd, ["--fix"])).toMatchObject({ status: 0, stdout: expect.stringContaining(`Fixed ${faults} `) });
      expect(read(cwd, name) === text(objects), "only the faults changed").toBe(true);
    },
    600_000,
  );

  it("does not have an item edited on its own where another is an alias of it", () => {
    const item = (name, data) => `- {apiVersion: v1, kind: Pod, metadata: {name: ${name}}, spec: ${data}}\n`;
    const others = Array.from({ length: 100 }, (_, i) => item(`pod-${i}`, "*spec"));
    const shared = "&spec {containers: [{name: a, image: a, imagePullPolicy: always}]}";
    const cwd = scratch({ "a.yaml": `apiVersion: v1\nkind: List\nitems:\n${item("first", shared)}${others.join("")}` });
    const { findings } = JSON.parse(bounded(cwd, ["--format", "json"]).stdout);
    expect(findings).toMatchObject([{ rule: "invalid-enum-value", line: 4 }]);
  });
});
