import deprecatedApi from "../../../rules/deprecation/deprecated-api.js";
import unreleasedApi from "../../../rules/deprecation/unreleased-api.js";
import { ruleCases } from "../../support/rule-cases.js";
import { MIGRATIONS } from "./migrations.js";

const text = (apiVersion, kind) => `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: web\n`;
const on = (kubernetesVersion, apiVersion, kind) => ({ files: text(apiVersion, kind), config: { kubernetesVersion } });

ruleCases(deprecatedApi, {
  valid: {
    "a version before its deprecation": on("1.20", "batch/v1beta1", "CronJob"),
    "a version that is already removed": on("1.25", "batch/v1beta1", "CronJob"),
    "a kind with no removal scheduled": on("1.34", "v1", "Endpoints"),
  },
  invalid: {
    "a version that a later release removes": {
      files: MIGRATIONS["an Ingress"].before,
      config: { kubernetesVersion: "1.21" },
      findings: [{ severity: "warning", message: /deprecated since Kubernetes 1\.14.* from 1\.22/, fix: "safe" }],
      fixed: MIGRATIONS["an Ingress"].after,
    },
    "a version whose successor in that release has the same fields": {
      ...on("1.18", "extensions/v1beta1", "Ingress"),
      fixed: text("networking.k8s.io/v1beta1", "Ingress"),
    },
    "a kind with no successor": { ...on("1.21", "policy/v1beta1", "PodSecurityPolicy"), findings: [{ fix: "none" }] },
  },
});

ruleCases(unreleasedApi, {
  valid: {
    "a version in its first release": on("1.21", "batch/v1", "CronJob"),
    "a version newer than every known release": text("certificates.k8s.io/v1", "ClusterTrustBundle"),
  },
  invalid: {
    "a version whose forerunner has the same fields": {
      ...on("1.20", "batch/v1", "CronJob"),
      findings: [{ message: "arrives in Kubernetes 1.21", fix: "unsafe" }],
      fixed: text("batch/v1beta1", "CronJob"),
    },
    "a version whose forerunner differs": {
      ...on("1.18", "networking.k8s.io/v1", "Ingress"),
      findings: [{ fix: "none" }],
    },
    "a kind that the release lacks": {
      ...on("1.25", "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"),
      findings: [{ fix: "none" }],
    },
  },
});
