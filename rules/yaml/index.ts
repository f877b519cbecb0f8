import type { Rule } from "../../src/rule.js";
import contentAfterDocumentEnd from "./content-after-document-end.js";
import duplicateKey from "./duplicate-key.js";
import lateMergeKey from "./late-merge-key.js";
import missingDocumentSeparator from "./missing-document-separator.js";
import yamlSyntax from "./yaml-syntax.js";

export const yamlRules: readonly Rule[] = [
  yamlSyntax,
  duplicateKey,
  missingDocumentSeparator,
  contentAfterDocumentEnd,
  lateMergeKey,
];
