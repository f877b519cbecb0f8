// The rule API: all that a rule, built in or from a plugin, imports from the engine.
export { type Cluster, WORKLOADS } from "./cluster/cluster.js";
export type { ResourceSet } from "./cluster/resource-set.js";
export type { Field, Pod, Resource } from "./kube/resource.js";
export {
  addDocument,
  append,
  type Edit,
  move,
  remove,
  removeDocument,
  rename,
  replace,
  set,
  unquote,
} from "./model/edit.js";
export { hasPlaceholder, isBase64Placeholder, isTemplatedKey } from "./model/placeholder.js";
export type { Severity } from "./model/report.js";
export { formatPath, HOLE, isMap, type Path, sameValue, Unknown, type Value, type ValueMap } from "./model/value.js";
export {
  defineRule,
  defineTextRule,
  type Fix,
  type Problem,
  type Remedy,
  type Rule,
  type RuleContext,
  type Safety,
  type TextContext,
  type TextProblem,
} from "./rule/definition.js";
export { safeFix, unsafeFix } from "./rule/remedies.js";
export { addTo, groupBy, unique } from "./support/collections.js";
export { lazy, memoize } from "./support/lazy.js";
export { capitalise, count, editsBetween, listWords, nearestWord } from "./support/words.js";
