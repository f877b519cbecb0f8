import { afterAll, beforeAll, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { RULE_FAMILIES } from "../../rules/registry.js";
import { lintInMemory } from "../../src/testing/lint-in-memory.js";
import { CONTROL_PLANE, startControlPlane } from "../support/control-plane.js";
import { lintFiles } from "../support/lint-files.js";
import { describeWith } from "../support/requirements.js";
import { randomPods } from "./random-pods.js";

const PODS_PER_STANDARD = Number(process.env.POD_SECURITY_PODS ?? 25);
const VERSIONS = ["v1.7", "v1.18", "v1.21", "v1.22", "v1.24", "v1.26", "v1.28", "v1.30", "v1.31", "v1.33", "latest"];
const STANDARDS = ["baseline", "restricted"].flatMap((level) => VERSIONS.map((version) => ({ level, version })));

/** How the server words its refusal under each control. */
const REASONS = {
  "privileged-container": /privileged \(/,
  "host-namespace": /host namespaces \(/,
  "host-port": /hostPort \(/,
  "host-process": /hostProcess \(/,
  "host-in-probe": /probe or lifecycle host \(/,
  "forbidden-volume": /(hostPath volumes|restricted volume types) \(/,
  "forbidden-capability": /in securityContext.capabilities.add/,
  "unconfined-apparmor": /forbidden AppArmor profile/,
  "forbidden-selinux-option": /seLinuxOptions \(/,
  "unmasked-proc-mount": /procMount \(/,
  "unconfined-seccomp": /seccompProfile.type to "Unconfined"|seccompProfile \(forbidden annotation/,
  "unsafe-sysctl": /forbidden sysctls \(/,
  "privilege-escalation": /allowPrivilegeEscalation != false/,
  "may-run-as-root": /runAsNonRoot != true/,
  "root-user": /runAsUser=0 \(/,
  "missing-seccomp-profile": /must set securityContext.seccompProfile.type/,
  "undropped-capabilities": /must set securityContext.capabilities.drop/,
};

/** The server names one seccomp fault at a time, and sees host ports that a host network implies. */
function comparable(controls) {
  const hidden = [
    controls.includes("unconfined-seccomp") && "missing-seccomp-profile",
    controls.includes("host-namespace") && "host-port",
  ];
  return [...new Set(controls)].filter((id) => !hidden.includes(id)).sort();
}

describeWith(CONTROL_PLANE, "Pod Security admission", () => {
  let plane: ReturnType<typeof startControlPlane>;
  beforeAll(() => {
    plane = startControlPlane("--disable-admission-plugins=ServiceAccount");
  }, 120_000);
  afterAll(() => plane?.stop(), 60_000);

  async function createNamespace({ level, version }) {
    const labels = {
      "pod-security.kubernetes.io/enforce": level,
      "pod-security.kubernetes.io/enforce-version": version,
    };
    const namespace = {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name: `${level}-${version.replace(".", "-")}`, labels },
    };
    expect((await plane.api("POST", "/api/v1/namespaces", namespace)).status).toBe(201);
    return namespace;
  }
  const submit = (pod) => plane.api("POST", `/api/v1/namespaces/${pod.metadata.namespace}/pods?dryRun=All`, pod);
  const findingsIn = (report, file) =>
    report.findings.filter((finding) => finding.file === file && finding.rule in REASONS);

  it("refuses pods for the reasons that the rules give, and admits them once fixed", async () => {
    const tally = { compared: 0, refused: 0, admittedOnceFixed: 0 };
    const config = { kubernetesVersion: (await plane.api("GET", "/version")).body.gitVersion.match(/1\.\d+/)[0] };
    const controlsSeen = new Set();
    for (const [seed, standard] of STANDARDS.entries()) {
      const namespace = await createNamespace(standard);
      const pods = randomPods(seed, PODS_PER_STANDARD).map(({ metadata, spec }, i) => ({
        apiVersion: "v1",
        kind: "Pod",
        metadata: { ...metadata, name: `pod-${i}`, namespace: namespace.metadata.name },
        spec,
      }));
      const fileOf = ({ metadata }) => `${metadata.name}.yaml`;
      const files = Object.fromEntries([namespace, ...pods].map((object) => [fileOf(object), stringify(object)]));
      const before = await lintInMemory(RULE_FAMILIES["Pod security"], files, { config });
      // With every rule, so that no other rule's fix undoes one of these.
      const after = await lintFiles(files, { config, fix: "unsafe" });

      for (const pod of pods) {
        const { status, body } = await submit(pod);
        if (status === 422) continue; // Settings that contradict each other never reach admission.
        const context = `${body.message}\n${files[fileOf(pod)]}`;
        const reasons = Object.keys(REASONS).filter((id) => status === 403 && REASONS[id].test(body.message));
        const found = findingsIn(before.report, fileOf(pod)).map(({ rule }) => rule);
        expect(status, context).toBe(found.length > 0 ? 403 : 201);
        expect(comparable(found), context).toEqual(comparable(reasons));
        tally.compared++;
        if (status === 201) continue;
        tally.refused++;
        for (const id of found) controlsSeen.add(id);

        // Left for a person: a volume that holds data, and a Windows pod under a standard that knows only Linux.
        const remaining = findingsIn(after.report, fileOf(pod)).map(({ rule }) => rule);
        expect(
          remaining.filter((id) => id !== "forbidden-volume" && !pod.spec.os),
          context,
        ).toEqual([]);
        const fixed = await submit(parse(after.files[fileOf(pod)]));
        expect(fixed.status, `${fixed.body.message}\n${after.files[fileOf(pod)]}`).toBe(
          remaining.length > 0 ? 403 : 201,
        );
        if (fixed.status === 201) tally.admittedOnceFixed++;
      }
    }
    console.info(tally);
    expect(tally.compared).toBeGreaterThan(0.85 * STANDARDS.length * PODS_PER_STANDARD);
    expect([...controlsSeen].sort()).toEqual(RULE_FAMILIES["Pod security"].map(({ id }) => id).sort());
  }, 900_000);
});
