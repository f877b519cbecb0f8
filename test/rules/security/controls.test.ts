import { describe, expect, it } from "vitest";
import { RULE_FAMILIES } from "../../../rules/registry.js";
import { lintFiles } from "../../support/lint-files.js";
import { ruleCases } from "../../support/rule-cases.js";
import { deployment, mended, object, unfixable, yaml } from "../references/manifests.js";

const ENFORCE = "pod-security.kubernetes.io/enforce";
const namespace = (level, version?) =>
  object("v1", "Namespace", "shop", { metadata: { labels: { [ENFORCE]: level, [`${ENFORCE}-version`]: version } } });

const inContainer = (level, version?) => (container) => [
  namespace(level, version),
  deployment("shop/web", { container }),
];
const inContext = (level, version?) => (securityContext) => inContainer(level, version)({ securityContext });
const inPod = (level, version?) => (pod) => [namespace(level, version), deployment("shop/web", { pod })];
const baseline = inContext("baseline");
const restricted = inContext("restricted");

/** For each control: a builder, the faulty setting, and what the fix makes of it. */
const FIXES = {
  "privileged-container": [baseline, { privileged: true }, { privileged: false }],
  "host-namespace": [inPod("baseline"), { hostPID: true }, {}],
  "host-port": [
    inContainer("baseline"),
    { ports: [{ containerPort: 80, hostPort: 80 }] },
    { ports: [{ containerPort: 80 }] },
  ],
  "host-process": [baseline, { runAsUser: 5, windowsOptions: { hostProcess: true } }, { runAsUser: 5 }],
  "host-in-probe": [
    inContainer("baseline"),
    { livenessProbe: { tcpSocket: { port: 80, host: "127.0.0.1" } } },
    { livenessProbe: { tcpSocket: { port: 80 } } },
  ],
  "forbidden-volume": [
    inPod("baseline"),
    { volumes: [{ name: "v", hostPath: { path: "/tmp/x" } }] },
    { volumes: [{ name: "v", emptyDir: {} }] },
  ],
  "forbidden-capability": [
    baseline,
    { capabilities: { add: ["NET_RAW", "CAP_CHOWN", "KILL"] } },
    { capabilities: { add: ["CHOWN", "KILL"] } },
  ],
  "unconfined-apparmor": [baseline, { runAsUser: 5, appArmorProfile: { type: "Unconfined" } }, { runAsUser: 5 }],
  "forbidden-selinux-option": [
    baseline,
    { seLinuxOptions: { level: "s0", type: "spc_t" } },
    { seLinuxOptions: { level: "s0" } },
  ],
  "unmasked-proc-mount": [baseline, { procMount: "Unmasked" }, undefined],
  "unconfined-seccomp": [
    baseline,
    { seccompProfile: { type: "Unconfined" } },
    { seccompProfile: { type: "RuntimeDefault" } },
  ],
  "unsafe-sysctl": [
    inPod("baseline", "v1.31"),
    { securityContext: { fsGroup: 5, sysctls: [{ name: "net.ipv4.tcp_rmem", value: "1" }] } },
    { securityContext: { fsGroup: 5 } },
  ],
  "privilege-escalation": [restricted, undefined, { allowPrivilegeEscalation: false }],
  "may-run-as-root": [inPod("restricted"), {}, { securityContext: { runAsNonRoot: true } }],
  "root-user": [restricted, { runAsUser: 0 }, undefined],
  "missing-seccomp-profile": [
    inPod("restricted"),
    {},
    { securityContext: { seccompProfile: { type: "RuntimeDefault" } } },
  ],
  "undropped-capabilities": [
    restricted,
    { capabilities: { drop: ["NET_RAW"] } },
    { capabilities: { drop: ["NET_RAW", "ALL"] } },
  ],
};

const MORE_FAULTS = {
  "may-run-as-root": {
    "a user of 0 goes too": mended(
      inPod("restricted"),
      { securityContext: { runAsUser: 0 } },
      { securityContext: { runAsNonRoot: true } },
    ),
    "safe where the user is already not root": mended(
      inPod("restricted"),
      { securityContext: { runAsUser: 5 } },
      { securityContext: { runAsUser: 5, runAsNonRoot: true } },
      { fix: "safe" },
    ),
  },
  "forbidden-volume": {
    "a volume that holds data": unfixable(
      inPod("restricted")({ volumes: [{ name: "v", nfs: { server: "s", path: "/" } }] }),
      "of type nfs",
    ),
  },
  "privilege-escalation": {
    "beside privileged": unfixable(restricted({ privileged: true }), "allows privilege escalation"),
  },
};

for (const control of RULE_FAMILIES["Pod security"]) {
  const [build, wrong, right] = FIXES[control.id];
  ruleCases(control, {
    valid: { "a pod that keeps to it": yaml(...build(right)) },
    invalid: {
      "a pod that its Namespace refuses": mended(build, wrong, right, { severity: "error" }),
      ...MORE_FAULTS[control.id],
    },
  });
}

describe("where the controls apply", () => {
  const ids = RULE_FAMILIES["Pod security"].map(({ id }) => id);
  const privileged = deployment("shop/web", { container: { securityContext: { privileged: true } } });
  const found = async (files, options = {}) => {
    const { report } = await lintFiles(files, options);
    return report.findings
      .filter((finding) => ids.includes(finding.rule))
      .map((finding) => `${finding.severity} ${finding.rule}`)
      .sort();
  };

  it("needs the Namespace nearby", async () => {
    expect(await found({ "a.yaml": yaml(namespace("baseline")), "b.yaml": yaml(privileged) })).toEqual([
      "error privileged-container",
    ]);
    expect(await found({ "a/a.yaml": yaml(namespace("baseline")), "b/b.yaml": yaml(privileged) })).toEqual([]);
  });

  it("takes the laxest of alternative Namespaces", async () => {
    expect(
      await found({ "a.yaml": yaml(namespace("baseline"), privileged), "b.yaml": yaml(namespace("privileged")) }),
    ).toEqual([]);
  });

  it("applies a preset everywhere, as warnings", async () => {
    const under = (preset) => found(yaml(privileged), { config: { presets: [preset] } });
    expect(await under("pod-security-baseline")).toEqual(["warning privileged-container"]);
    expect(await under("pod-security-restricted")).toEqual([
      "warning may-run-as-root",
      "warning missing-seccomp-profile",
      "warning privilege-escalation",
      "warning privileged-container",
      "warning undropped-capabilities",
    ]);
  });

  it("applies a control that is named", async () => {
    expect(await found(yaml(privileged), { rules: ["may-run-as-root"] })).toEqual(["warning may-run-as-root"]);
  });

  it("says nothing of a security context that a template supplies", async () => {
    const text = yaml(deployment("web", { container: { securityContext: "CONTEXT" } })).replace(
      "CONTEXT",
      "{{ context }}",
    );
    expect(await found({ "a.yaml.j2": text }, { config: { presets: ["pod-security-restricted"] } })).toEqual([]);
  });

  it("trusts a user namespace from 1.35, or under its feature gate", async () => {
    const files = yaml(...inPod("restricted")({ hostUsers: false, securityContext: { runAsUser: 0 } }));
    expect(await found(files, { config: { kubernetesVersion: "1.34" } })).toContain("error root-user");
    expect(await found(files, { config: { kubernetesVersion: "1.35" } })).not.toContain("error root-user");
    expect(
      await found(files, {
        config: { kubernetesVersion: "1.34", featureGates: { UserNamespacesPodSecurityStandards: true } },
      }),
    ).not.toContain("error root-user");
  });
});
