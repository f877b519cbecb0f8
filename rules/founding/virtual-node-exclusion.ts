import { requireInEveryTerm } from "../../src/placement/edits.js";
import { fits, selects } from "../../src/placement/fit.js";
import { HOSTNAME, NODE_NAME } from "../../src/placement/labels.js";
import { mayBeOffloaded, virtualNodesOf } from "../../src/placement/liqo.js";
import type { Needs } from "../../src/placement/needs.js";
import type { Pool } from "../../src/placement/pools/pool.js";
import { LIQO_LABEL, LIQO_TAINT } from "../../src/placement/pools/virtual.js";
import { allows, isPositive } from "../../src/placement/requirement.js";
import { requirementsOf, selectionOf, type Term } from "../../src/placement/selection.js";
import type { Cluster, Edit, Pod } from "../../src/rule.js";

/** The virtual nodes on which a DaemonSet's pod would be stuck, where it `lands` by this test. */
export function strandingNodes(
  pod: Pod,
  needs: Needs,
  cluster: Cluster,
  lands: (needs: Needs, node: Pool) => boolean,
): Pool[] {
  const reached = virtualNodesOf(cluster).filter((node) => lands(needs, node));
  if (reached.length === 0 || wantsVirtualNodes(pod, needs) || mayBeOffloaded(pod.spec.resource, cluster)) return [];
  return reached;
}

export const landsNow = (needs: Needs, node: Pool) => fits(needs, node) === true;
export const mayLandOnceTolerant = (needs: Needs, node: Pool) => selects(needs, node) !== false;

function wantsVirtualNodes(pod: Pod, needs: Needs): boolean {
  const picksThem = requirementsOf(selectionOf(pod))
    .filter(isPositive)
    .some(({ key = "" }) => /(^|\.)liqo\.io\//.test(key) || ["type", HOSTNAME, NODE_NAME].includes(key));
  return (
    picksThem ||
    needs.tolerations.some(({ key }) => key === LIQO_TAINT.key) ||
    pod.spec.at("runtimeClassName").string === "liqo"
  );
}

/** Undefined where a template supplies the affinity. Real nodes lack the label, so they are unaffected. */
export function excludeVirtualNodes(pod: Pod): Edit[] | undefined {
  const exclusion = { key: LIQO_LABEL.key, operator: "NotIn", values: [LIQO_LABEL.value] };
  const excludesAlready = (term: Term) =>
    term.requirements.some((other) => other.key === LIQO_LABEL.key && !allows(other, LIQO_LABEL.value));
  return requireInEveryTerm(pod, exclusion, (term) => !excludesAlready(term));
}
