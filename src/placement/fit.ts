import { both, every, some, type Truth } from "../support/truth.js";
import type { Needs } from "./needs.js";
import type { Pool } from "./pools/pool.js";
import { allowedValues, type Requirement } from "./requirement.js";
import { alternativesOf, type Selection, type Term } from "./selection.js";
import { matchesTaint, type Taint } from "./taint.js";

export function tolerates(needs: Needs, taint: Taint): Truth {
  return some(needs.tolerations, (toleration) => matchesTaint(toleration, taint), needs.tolerationsComplete);
}

/** The taints of a pool that stop a pod which does not tolerate them, once its nodes are set up. */
function lastingTaints(needs: Needs, pool: Pool): Taint[] {
  return pool.taints.filter(
    ({ effect, startup }) => !startup && (effect === "NoExecute" || (effect === "NoSchedule" && needs.scheduled)),
  );
}

/** The taints that certainly keep the pod off the pool. */
export function untoleratedTaints(needs: Needs, pool: Pool): Taint[] {
  return lastingTaints(needs, pool).filter((taint) => tolerates(needs, taint) === false);
}

/** Whether the pod's selectors and affinity admit a node of the pool, whatever its taints. */
export function selects(needs: Pick<Needs, "selections">, pool: Pool): Truth {
  return every(needs.selections, (selection) => admits(selection, pool));
}

export function fits(needs: Needs, pool: Pool): Truth {
  const toleratesAny = needs.tolerations.some(
    ({ key, operator, effect }) => key === "" && operator === "Exists" && effect === "",
  );
  const tolerated =
    toleratesAny || every(lastingTaints(needs, pool), (taint) => tolerates(needs, taint), pool.taintsComplete);
  return both(tolerated, selects(needs, pool));
}

export function admits(selection: Selection, pool: Pool): Truth {
  return some(alternativesOf(selection), (term) => meetsTerm(term, pool));
}

export function meetsTerm(term: Term, pool: Pool): Truth {
  return every(term.requirements, (requirement) => meets(requirement, pool, term), term.complete);
}

/** Whether a node of the pool can meet a requirement, along with those before it in its term on the same label. */
export function meets(requirement: Requirement, pool: Pool, term?: Term): Truth {
  const { key, operator } = requirement;
  if (key === undefined || operator === undefined) return undefined;
  const earlier = term?.requirements.slice(0, term.requirements.indexOf(requirement)) ?? [];
  const facts = pool.factsOn(key);
  const possible = allowedValues([...(facts ?? []), ...earlier.filter((other) => other.key === key), requirement]);
  if (possible.length === 0) return false;
  return facts ? true : undefined;
}

/** For a pool that the pod does not select: the first requirement that it fails in each of the pod's alternatives. */
export function unmetRequirements(needs: Needs, pool: Pool): Requirement[] {
  const selection = needs.selections.find((candidate) => admits(candidate, pool) === false);
  const terms = selection ? alternativesOf(selection) : [];
  return terms.flatMap(
    (term) => term.requirements.find((requirement) => meets(requirement, pool, term) === false) ?? [],
  );
}
