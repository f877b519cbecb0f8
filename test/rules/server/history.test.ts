import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { lint } from "../../../src/index.js";
import { CORPUS, describeWith } from "../../support/requirements.js";

const HISTORY = join(CORPUS, "history");

const RULE_BY_CASE = {
  "examples-resources-request": "unknown-field",
  "flannel-rbac-v1beta1": "removed-api",
  "ingress-nginx-block-scalar-space": "yaml-syntax",
  "ingress-nginx-duplicate-securitycontext": "duplicate-key",
  "ingress-nginx-extensions-deployment": "removed-api",
  "kops-cilium-configmap-bool": "wrong-type",
  "kops-coredns-resources-indent": "unknown-field",
  "kops-karpenter-env-bool": "wrong-type",
  "kubespray-deployment-servicename": "unknown-field",
  "kubespray-duplicate-nodeselector": "duplicate-key",
  "kubespray-quoted-containerport": "wrong-type",
  "kubespray-resources-mem": "invalid-resources",
  "kubespray-typha-no-selector": "invalid-selector",
  "microservices-demo-duplicate-env": "duplicate-key",
  "multus-mount-without-volume": "invalid-mount",
};

const reportOn = (name, side) => lint({ cwd: join(HISTORY, name, side), root: join(HISTORY, name, side) });

function placesOf(name) {
  const rows = readFileSync(join(HISTORY, "cases.tsv"), "utf8").split("\n");
  return rows
    .map((row) => row.split("\t"))
    .filter(([rowName]) => rowName === name)
    .map(([, , , , file, line]) => ({ file, line: Number(line) }));
}

describeWith(["corpus"], "invalid manifests that maintainers fixed", () => {
  it.each(Object.entries(RULE_BY_CASE))("finds %s with %s, and not after the fix", async (name, rule) => {
    const findingsOn = async (side) => (await reportOn(name, side)).findings.filter((finding) => finding.rule === rule);
    const [before, after] = [await findingsOn("before"), await findingsOn("after")];
    for (const { file, line } of placesOf(name)) {
      const finding = before.find((candidate) => candidate.file === file && candidate.line === line);
      expect(finding, `${file}:${line} among ${before.map((other) => other.line)}`).toBeDefined();
      const sameFault = { file, message: finding.message, resource: finding.resource };
      expect(after).not.toContainEqual(expect.objectContaining(sameFault));
    }
  });

  it("lists a template that it cannot read as unchecked, with the parser's line", async () => {
    const name = "kubespray-cert-manager-volumes-indent";
    const [{ file }] = placesOf(name);
    expect((await reportOn(name, "before")).unchecked).toEqual([
      { file, line: expect.any(Number), reason: expect.any(String) },
    ]);
    expect((await reportOn(name, "after")).unchecked).toEqual([]);
  });
});
