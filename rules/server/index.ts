import type { Rule } from "../../src/rule.js";
import disabledFeature from "./disabled-feature.js";
import duplicateEnv from "./duplicate-env.js";
import invalidAdmissionPolicy from "./invalid-admission-policy.js";
import invalidAffinity from "./invalid-affinity.js";
import invalidAutoscaler from "./invalid-autoscaler.js";
import invalidClusterSetting from "./invalid-cluster-setting.js";
import invalidContainer from "./invalid-container.js";
import invalidContainerPort from "./invalid-container-port.js";
import invalidData from "./invalid-data.js";
import invalidDisruptionBudget from "./invalid-disruption-budget.js";
import invalidEndpoints from "./invalid-endpoints.js";
import invalidEnv from "./invalid-env.js";
import invalidIngress from "./invalid-ingress.js";
import invalidJob from "./invalid-job.js";
import invalidMetadata from "./invalid-metadata.js";
import invalidMount from "./invalid-mount.js";
import invalidName from "./invalid-name.js";
import invalidNetworkPolicy from "./invalid-network-policy.js";
import invalidPodSetting from "./invalid-pod-setting.js";
import invalidProbe from "./invalid-probe.js";
import invalidQuantity from "./invalid-quantity.js";
import invalidQuota from "./invalid-quota.js";
import invalidRbac from "./invalid-rbac.js";
import invalidResources from "./invalid-resources.js";
import invalidRollout from "./invalid-rollout.js";
import invalidSchedule from "./invalid-schedule.js";
import invalidSecurityContext from "./invalid-security-context.js";
import invalidSelector from "./invalid-selector.js";
import invalidService from "./invalid-service.js";
import invalidStorage from "./invalid-storage.js";
import invalidToleration from "./invalid-toleration.js";
import invalidVolume from "./invalid-volume.js";
import invalidWebhook from "./invalid-webhook.js";

export const serverRules: readonly Rule[] = [
  disabledFeature,
  duplicateEnv,
  invalidAdmissionPolicy,
  invalidAffinity,
  invalidAutoscaler,
  invalidClusterSetting,
  invalidContainer,
  invalidContainerPort,
  invalidData,
  invalidDisruptionBudget,
  invalidEndpoints,
  invalidEnv,
  invalidIngress,
  invalidJob,
  invalidMetadata,
  invalidMount,
  invalidName,
  invalidNetworkPolicy,
  invalidPodSetting,
  invalidProbe,
  invalidQuantity,
  invalidQuota,
  invalidRbac,
  invalidResources,
  invalidRollout,
  invalidSchedule,
  invalidSecurityContext,
  invalidSelector,
  invalidService,
  invalidStorage,
  invalidToleration,
  invalidVolume,
  invalidWebhook,
];
