import type { Rule } from "../../src/rule.js";
import deprecatedApi from "./deprecated-api.js";
import removedApi from "./removed-api.js";
import removedVolumeType from "./removed-volume-type.js";
import unreleasedApi from "./unreleased-api.js";

export const deprecationRules: readonly Rule[] = [removedApi, deprecatedApi, unreleasedApi, removedVolumeType];
