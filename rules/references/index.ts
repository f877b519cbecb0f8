import type { Rule } from "../../src/rule.js";
import danglingAffinitySelector from "./dangling-affinity-selector.js";
import danglingBackend from "./dangling-backend.js";
import danglingBindingSubject from "./dangling-binding-subject.js";
import danglingConfigMap from "./dangling-config-map.js";
import danglingFluxRef from "./dangling-flux-ref.js";
import danglingMonitorSelector from "./dangling-monitor-selector.js";
import danglingNetworkPolicySelector from "./dangling-network-policy-selector.js";
import danglingPdbSelector from "./dangling-pdb-selector.js";
import danglingRoleRef from "./dangling-role-ref.js";
import danglingScaleTarget from "./dangling-scale-target.js";
import danglingSecret from "./dangling-secret.js";
import danglingServiceAccount from "./dangling-service-account.js";
import danglingServiceSelector from "./dangling-service-selector.js";
import danglingSpreadSelector from "./dangling-spread-selector.js";
import danglingStatefulsetService from "./dangling-statefulset-service.js";
import danglingVolumeClaim from "./dangling-volume-claim.js";
import duplicateObject from "./duplicate-object.js";
import pdbBlocksEviction from "./pdb-blocks-eviction.js";
import strayNamespace from "./stray-namespace.js";
import unknownBackendPort from "./unknown-backend-port.js";
import unknownConfigKey from "./unknown-config-key.js";
import unknownMonitorPort from "./unknown-monitor-port.js";
import unknownProbePort from "./unknown-probe-port.js";
import unknownTargetPort from "./unknown-target-port.js";

export const referencesRules: readonly Rule[] = [
  danglingServiceSelector,
  unknownTargetPort,
  unknownProbePort,
  danglingBackend,
  unknownBackendPort,
  danglingConfigMap,
  danglingSecret,
  unknownConfigKey,
  danglingVolumeClaim,
  danglingServiceAccount,
  danglingRoleRef,
  danglingBindingSubject,
  danglingScaleTarget,
  danglingStatefulsetService,
  danglingFluxRef,
  danglingPdbSelector,
  danglingNetworkPolicySelector,
  danglingMonitorSelector,
  unknownMonitorPort,
  danglingSpreadSelector,
  danglingAffinitySelector,
  pdbBlocksEviction,
  strayNamespace,
  duplicateObject,
];
