import { defineRule, set } from "kubemend";

export const tooMuchHistory = defineRule({
  id: "too-much-history",
  severity: "warning",
  kinds: ["Deployment"],
  summary: "A Deployment must not keep more old ReplicaSets than the team allows.",
  why: "Each old ReplicaSet stays in etcd and slows every listing.",
  options: { defaults: { maxRevisions: 10 } },
  check({ resource, options: { maxRevisions }, report }) {
    const limit = resource.at("spec", "revisionHistoryLimit");
    const kept = limit.numberOr(10); // undefined where a template supplies it
    if (kept === undefined || kept <= maxRevisions) return;
    report({
      at: limit,
      message: `it keeps ${kept} old ReplicaSets, and the limit is ${maxRevisions}`,
      fix: {
        title: `Keep ${maxRevisions}`,
        safety: { unsafe: "Older revisions are deleted, so they cannot be rolled back to." },
        edits: [set(limit, maxRevisions)],
      },
    });
  },
});
