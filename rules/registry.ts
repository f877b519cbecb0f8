import type { Rule } from "../src/rule.js";
import { admissionRules } from "./admission/index.js";
import { deprecationRules } from "./deprecation/index.js";
import { foundingRules } from "./founding/index.js";
import { placementRules } from "./placement/index.js";
import { referencesRules } from "./references/index.js";
import { schemaRules } from "./schema/index.js";
import { securityRules } from "./security/index.js";
import { serverRules } from "./server/index.js";
import unknownSuppression from "./suppression/unknown-suppression.js";
import { yamlRules } from "./yaml/index.js";

/** Every built-in rule, under the heading that `kubemend rules` and the docs give it. */
export const RULE_FAMILIES: Readonly<Record<string, readonly Rule[]>> = {
  YAML: [...yamlRules, unknownSuppression],
  Schemas: schemaRules,
  "API versions": deprecationRules,
  "Networking and multi-cluster add-ons": foundingRules,
  "What the API server refuses": serverRules,
  References: referencesRules,
  Placement: placementRules,
  "Pod security": securityRules,
  Admission: admissionRules,
};

export const BUILT_IN_RULES: readonly Rule[] = Object.values(RULE_FAMILIES).flat();
