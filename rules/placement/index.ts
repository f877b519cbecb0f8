import type { Rule } from "../../src/rule.js";
import contradictoryNodeSelection from "./contradictory-node-selection.js";
import masterWithoutControlPlane from "./master-without-control-plane.js";
import misspeltNodeSelector from "./misspelt-node-selector.js";
import misspeltToleration from "./misspelt-toleration.js";
import obsoleteNodeLabel from "./obsolete-node-label.js";
import singleArchImage from "./single-arch-image.js";
import untoleratedPoolTaint from "./untolerated-pool-taint.js";

export const placementRules: readonly Rule[] = [
  untoleratedPoolTaint,
  misspeltNodeSelector,
  misspeltToleration,
  singleArchImage,
  contradictoryNodeSelection,
  masterWithoutControlPlane,
  obsoleteNodeLabel,
];
