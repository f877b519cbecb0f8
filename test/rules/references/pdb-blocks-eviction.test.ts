import pdbBlocksEviction from "../../../rules/references/pdb-blocks-eviction.js";
import { ruleCases } from "../../support/rule-cases.js";
import { autoscaler, budget, deployment, mended, yaml } from "./manifests.js";

const replicas = (count) => deployment("storefront", { replicas: count });
const scaler = (minimum) => autoscaler({ name: "storefront" }, minimum);
const ONE_AT_A_TIME = { maxUnavailable: 1 };

ruleCases(pdbBlocksEviction, {
  valid: {
    "maxUnavailable 1, and no status": yaml(budget(ONE_AT_A_TIME)),
    "maxUnavailable 1 beside an autoscaler": yaml(replicas(), scaler(4), budget(ONE_AT_A_TIME)),
    "a replica to spare": yaml(replicas(3), budget({ minAvailable: 2 })),
    "an autoscaler keeps a replica to spare": yaml(replicas(), scaler(3), budget({ minAvailable: 2 })),
    "two workloads share the budget": yaml(replicas(1), deployment("canary"), budget({ minAvailable: 1 })),
    "a proportional autoscaler sets the count": yaml(
      replicas(),
      deployment("scaler", { labels: { app: "scaler" }, container: { args: ["--target=Deployment/storefront"] } }),
      budget({ minAvailable: 1 }),
    ),
    "no pods in sight": yaml(budget({ minAvailable: 1 })),
    "scaled to zero": yaml(replicas(0), budget({ minAvailable: 1 })),
    "a placeholder count": yaml(replicas("${REPLICAS}"), budget({ minAvailable: 1 })),
    "an autoscaler in another folder": {
      files: { "a/a.yaml": yaml(replicas(), budget({ minAvailable: 1 })), "b/b.yaml": yaml(scaler(2)) },
    },
  },
  invalid: {
    "maxUnavailable 0": mended((bound) => [budget(bound)], { maxUnavailable: 0 }, ONE_AT_A_TIME),
    "minAvailable 100%": mended((bound) => [budget(bound)], { minAvailable: "100%" }, ONE_AT_A_TIME),
    "every replica": mended((bound) => [replicas(2), budget(bound)], { minAvailable: 2 }, ONE_AT_A_TIME),
    "a percentage rounds up": mended((bound) => [replicas(3), budget(bound)], { minAvailable: "67%" }, ONE_AT_A_TIME),
    "an autoscaler's minimum": mended(
      (bound) => [replicas(5), scaler(2), budget(bound)],
      { minAvailable: 2 },
      ONE_AT_A_TIME,
    ),
  },
});
