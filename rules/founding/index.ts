import type { Rule } from "../../src/rule.js";
import cniMissingToleration from "./cni-missing-toleration.js";
import invalidTaint from "./invalid-taint.js";
import missingMcsCrds from "./missing-mcs-crds.js";
import multusSingleArch from "./multus-single-arch.js";
import nodepoolUnmirroredHostNetwork from "./nodepool-unmirrored-host-network.js";
import virtualNodeDaemonset from "./virtual-node-daemonset.js";
import virtualNodeUntoleratedTaint from "./virtual-node-untolerated-taint.js";

export const foundingRules: readonly Rule[] = [
  cniMissingToleration,
  multusSingleArch,
  nodepoolUnmirroredHostNetwork,
  missingMcsCrds,
  invalidTaint,
  virtualNodeDaemonset,
  virtualNodeUntoleratedTaint,
];
