import type { Field } from "../model/field.js";
import { hasPlaceholder } from "../model/placeholder.js";
import { HOLE } from "../model/value.js";

/** Undefined where a template, a placeholder or a malformed value leaves the answer open. */
export type Match = boolean | undefined;

/** Whether `labels` hold every entry of a plain map, such as a Service's selector. An empty map matches anything. */
export function matchLabelMap(wanted: Field, labels: Field): Match {
  if (wanted.present && !wanted.isMap) return undefined;
  const matches = wanted.entries().map(([key, value]) => matchLabel(key, value, labels));
  return matchAll(matches, wanted.closed);
}

/** Whether a `matchLabels` and `matchExpressions` selector selects `labels`. An empty or absent one matches anything. */
export function matchSelector(selector: Field, labels: Field): Match {
  if (selector.present && !selector.isMap) return undefined;
  const expressions = selector.at("matchExpressions");
  if (expressions.present && !expressions.isList) return undefined;
  const matches = expressions.items().map((expression) => matchExpression(expression, labels));
  return matchAll([matchLabelMap(selector.at("matchLabels"), labels), ...matches], expressions.closed);
}

/** One entry of `matchLabels`. */
export function matchLabel(key: string, value: Field, labels: Field): Match {
  const label = labelAt(labels, key);
  if (label?.absent) return false;
  return label?.string === undefined || value.string === undefined ? undefined : label.string === value.string;
}

/** One `{ key, operator, values }`, with the operator In, NotIn, Exists or DoesNotExist. */
export function matchExpression(expression: Field, labels: Field): Match {
  const label = labelAt(labels, expression.at("key").string);
  if (!label) return undefined;
  switch (expression.at("operator").string) {
    case "In":
      return isAmong(label, expression.at("values"));
    case "NotIn":
      return not(isAmong(label, expression.at("values")));
    case "Exists":
      return exists(label);
    case "DoesNotExist":
      return not(exists(label));
    default:
      return undefined;
  }
}

function labelAt(labels: Field, key: string | undefined): Field | undefined {
  if (key === undefined || isTemplated(key) || (labels.present && !labels.isMap)) return undefined;
  const label = labels.at(key);
  // A key that is itself a placeholder may turn out to be the one that is wanted.
  return label.absent && labels.entries().some(([other]) => isTemplated(other)) ? undefined : label;
}

function isTemplated(key: string): boolean {
  return key.includes(HOLE) || hasPlaceholder(key);
}

function exists(label: Field): Match {
  return label.present || (label.absent ? false : undefined);
}

function isAmong(label: Field, values: Field): Match {
  if (label.absent) return false;
  if (label.string === undefined || !values.isList) return undefined;
  const texts = values.items().map((value) => value.string);
  return texts.includes(label.string) || (values.closed && !texts.includes(undefined) ? false : undefined);
}

function not(match: Match): Match {
  return match === undefined ? undefined : !match;
}

function matchAll(matches: readonly Match[], complete: boolean): Match {
  if (matches.includes(false)) return false;
  return complete && !matches.includes(undefined) ? true : undefined;
}
