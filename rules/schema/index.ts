import type { Rule } from "../../src/rule.js";
import invalidCrd from "./invalid-crd.js";
import invalidEnumValue from "./invalid-enum-value.js";
import missingField from "./missing-field.js";
import unknownField from "./unknown-field.js";
import unknownKind from "./unknown-kind.js";
import violatedConstraint from "./violated-constraint.js";
import wrongType from "./wrong-type.js";

export const schemaRules: readonly Rule[] = [
  unknownKind,
  unknownField,
  wrongType,
  missingField,
  invalidEnumValue,
  violatedConstraint,
  invalidCrd,
];
