import rule from "../../../rules/deprecation/removed-api.js";
import { ruleCases } from "../../support/rule-cases.js";
import { AFTER_ALL_REMOVALS, MIGRATIONS } from "./migrations.js";

const object = (apiVersion, kind, rest = "") =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: web\n${rest}`;
const on = (kubernetesVersion) => ({ kubernetesVersion });
const noFix = (files) => ({ files, findings: [{ path: "apiVersion", fix: "none" }] });

const PSP = object("policy/v1beta1", "PodSecurityPolicy");
const ingress = (version, backend) =>
  object(
    `networking.k8s.io/${version}`,
    "Ingress",
    `spec:\n  ${version === "v1" ? "defaultBackend" : "backend"}:\n${backend}`,
  );
const replicaSet = (version, labels, rest = "") =>
  object(version, "ReplicaSet", `spec:\n${rest}  template:\n    metadata:\n      labels:\n${labels}`);
const scaling = (version) =>
  object(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    `spec:\n  scaleTargetRef:\n    apiVersion: ${version}\n    kind: Deployment\n`,
  );

ruleCases(rule, {
  valid: {
    "a current version": object("batch/v1", "CronJob"),
    "a version in its last release": { files: object("batch/v1beta1", "CronJob"), config: on("1.24") },
    "a new kind in a version that an old kind has left": object("networking.k8s.io/v1beta1", "ServiceCIDR"),
    "a custom kind of the same name": object("example.com/v1beta1", "Ingress"),
    "an autoscaler whose target is in an old version of apps": scaling("apps/v1beta1"),
    "a template that branches on the version": {
      files: {
        "a.yaml.j2":
          "{% if new %}\napiVersion: batch/v1\n{% else %}\napiVersion: batch/v1beta1\n{% endif %}\nkind: CronJob\n",
      },
    },
    "a whole document that is kept for old releases": {
      files: { "a.yaml.j2": `{% if kube_version is version('v1.25', '<') %}\n${PSP}{% endif %}\n` },
    },
    "a version from an expression": { files: { "a.yaml.j2": object("batch/{{ version }}", "CronJob") } },
  },
  invalid: {
    ...Object.fromEntries(
      Object.entries(MIGRATIONS).map(([title, { before, after, safety }]) => [
        title,
        { files: before, config: AFTER_ALL_REMOVALS, findings: [{ path: "apiVersion", fix: safety }], fixed: after },
      ]),
    ),
    "a version in the release that removes it": {
      files: object("batch/v1beta1", "CronJob"),
      config: on("1.25"),
      findings: [{ severity: "error", message: "batch/v1beta1 CronJob was removed in Kubernetes 1.25" }],
      fixed: object("batch/v1", "CronJob"),
    },
    "a kind whose last version the release does not have yet": {
      files: object("flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema"),
      config: on("1.27"),
      fixed: object("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema"),
    },
    "an autoscaler whose target is in extensions": {
      files: scaling("extensions/v1beta1"),
      findings: [{ path: "spec.scaleTargetRef.apiVersion", fix: "safe" }],
      fixed: scaling("apps/v1"),
    },
    "a port number in quotes": {
      files: ingress("v1beta1", '    servicePort: "80"\n'),
      fixed: ingress("v1", "    service:\n      port:\n        number: 80\n"),
    },
    "a templated backend": {
      files: { "a.yaml.j2": ingress("v1beta1", "    serviceName: {{ name }}\n    servicePort: {{ port }}\n") },
      findings: [{ fix: "unsafe" }],
      fixed: {
        "a.yaml.j2": ingress("v1", "    service:\n      name: {{ name }}\n      port:\n        number: {{ port }}\n"),
      },
    },
    "a workload with a templated label": {
      files: { "a.yaml.j2": replicaSet("extensions/v1beta1", "        app: web\n        rev: {{ rev }}\n") },
      findings: [{ fix: "unsafe" }],
      fixed: {
        "a.yaml.j2": replicaSet(
          "apps/v1",
          "        app: web\n        rev: {{ rev }}\n",
          "  selector:\n    matchLabels:\n      app: web\n",
        ),
      },
    },
    "a workload without labels": noFix(object("extensions/v1beta1", "Deployment")),
    "rules that a template writes": noFix({
      "a.yaml.j2": object("extensions/v1beta1", "Ingress", "spec:\n  rules: {{ rules }}\n"),
    }),
    "a PodSecurityPolicy": noFix(PSP),
    "a document under a condition that is not about the release": noFix({
      "a.yaml.j2": `{% if psp_enabled %}\n${PSP}{% endif %}\n`,
    }),
    "a signing request without a signer": noFix(object("certificates.k8s.io/v1beta1", "CertificateSigningRequest")),
    "a signing request": {
      files: object(
        "certificates.k8s.io/v1beta1",
        "CertificateSigningRequest",
        "spec:\n  signerName: example.com/ca\n",
      ),
      fixed: object(
        "certificates.k8s.io/v1",
        "CertificateSigningRequest",
        "spec:\n  signerName: example.com/ca\n  usages:\n    - digital signature\n    - key encipherment\n",
      ),
    },
    "webhooks of one name": noFix(
      object(
        "admissionregistration.k8s.io/v1beta1",
        "MutatingWebhookConfiguration",
        "webhooks:\n- name: a\n- name: a\n",
      ),
    ),
    "a redesigned kind": noFix(object("resource.k8s.io/v1alpha2", "ResourceClaim")),
    "a CRD whose fields have the wrong types": noFix(
      object(
        "apiextensions.k8s.io/v1beta1",
        "CustomResourceDefinition",
        "spec:\n  versions: [v1, v2]\n  validation: 1\n",
      ),
    ),
  },
});
