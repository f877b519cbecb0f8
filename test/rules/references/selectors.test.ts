import danglingAffinitySelector from "../../../rules/references/dangling-affinity-selector.js";
import danglingMonitorSelector from "../../../rules/references/dangling-monitor-selector.js";
import danglingNetworkPolicySelector from "../../../rules/references/dangling-network-policy-selector.js";
import danglingPdbSelector from "../../../rules/references/dangling-pdb-selector.js";
import danglingServiceSelector from "../../../rules/references/dangling-service-selector.js";
import danglingSpreadSelector from "../../../rules/references/dangling-spread-selector.js";
import { ruleCases } from "../../support/rule-cases.js";
import { budget, deployment, inComplete, mended, object, service, unfixable, yaml } from "./manifests.js";

const web = deployment("web");
const tiered = deployment("web", { labels: { app: "shop", tier: "frontend" } });
const custom = (apiVersion, kind, spec = web.spec) => object(apiVersion, kind, "web", { spec });
const nearly = deployment("other", { labels: { app: "storefronts" } });
const selectsWeb = service("web", { app: "storefront" });

ruleCases(danglingServiceSelector, {
  valid: {
    "a lone Service": yaml(selectsWeb),
    "no selector, beside its Endpoints": inComplete(web, service("db"), object("v1", "Endpoints", "db")),
    "an ExternalName": inComplete(web, service("db", { app: "storefronts" }, [], { type: "ExternalName" })),
    "pods of an Argo Rollout": inComplete(custom("argoproj.io/v1alpha1", "Rollout"), nearly, selectsWeb),
    "pods of an OpenKruise CloneSet": inComplete(custom("apps.kruise.io/v1alpha1", "CloneSet"), nearly, selectsWeb),
    "pods of a YurtAppSet": inComplete(
      custom("apps.openyurt.io/v1alpha1", "YurtAppSet", {
        workloadTemplate: { deploymentTemplate: { spec: web.spec } },
      }),
      nearly,
      selectsWeb,
    ),
    "pods of a kind that config names": {
      files: yaml(custom("example.com/v1", "App"), nearly, selectsWeb),
      config: { workloads: [{ kind: "App", group: "example.com", podTemplate: ["spec", "template"] }] },
    },
    "a Deployment with a stray expression": {
      files: {
        "a.yaml": yaml(deployment("web", { labels: { app: "NAME" } }), nearly, selectsWeb).replaceAll(
          "NAME",
          "{{ name }}",
        ),
      },
    },
    "a label that a controller adds": inComplete(
      web,
      service("web", { app: "storefront", "statefulset.kubernetes.io/pod-name": "web-0" }),
    ),
    "a label that an election adds": inComplete(web, service("web", { app: "storefront", role: "master" })),
    "a label that a Rollout adds to its canary": inComplete(
      custom("argoproj.io/v1alpha1", "Rollout", {
        ...web.spec,
        strategy: { canary: { canaryMetadata: { labels: { track: "canary" } } } },
      }),
      service("web", { app: "storefront", track: "canary" }),
    ),
    "pods of an operator": inComplete(
      object("monitoring.coreos.com/v1", "Prometheus", "main"),
      service("p", { app: "prometheus" }),
    ),
    "another version": yaml(
      deployment("web", { labels: { app: "shop", version: "v1" } }),
      service("web", { app: "shop", version: "v2" }),
    ),
    "a sibling that has its own Service": yaml(
      tiered,
      service("web", { app: "shop", tier: "frontend" }),
      service("db", { app: "shop", tier: "db" }),
    ),
    "two workloads are equally near": yaml(
      tiered,
      deployment("jobs", { labels: { app: "shop", tier: "jobs" } }),
      service("db", { app: "shop", tier: "db" }),
    ),
    "pods in another folder": { files: { "a/a.yaml": yaml(nearly, selectsWeb), "b/b.yaml": yaml(web) } },
  },
  invalid: {
    "a misspelt value": mended((app) => [web, service("web", { app })], "storefrnt", "storefront", {
      path: "spec.selector.app",
    }),
    "a misspelt key": mended((key) => [tiered, service("web", { app: "shop", [key]: "frontend" })], "teir", "tier"),
    "one label of several differs": mended(
      (tier) => [tiered, service("web", { app: "shop", tier })],
      "web",
      "frontend",
    ),
    "one label of several is not on the pod": mended(
      (tier) => [web, service("web", { app: "storefront", tier })],
      "web",
      undefined,
    ),
    "pods in another namespace": mended(
      (id) => [deployment("shop/web"), service(id, { app: "storefront" })],
      "blog/web",
      "shop/web",
    ),
    "pods in another file": {
      files: { "deployment.yaml": yaml(web), "service.yaml": yaml(service("web", { app: "storefrnt" })) },
      findings: [{ file: "service.yaml", fix: "unsafe" }],
      fixed: { "deployment.yaml": yaml(web), "service.yaml": yaml(selectsWeb) },
    },
    "a complete cluster has no such pods": unfixable([selectsWeb], "matches no pods in the cluster", {
      complete: true,
    }),
  },
});

ruleCases(danglingPdbSelector, {
  valid: {
    "only the workload writes its namespace": inComplete(deployment("shop/web"), budget({ maxUnavailable: 1 })),
  },
  invalid: {
    "sharing one label is not a match": mended(
      (tier) => [tiered, budget({ maxUnavailable: 1 }, { app: "shop", tier })],
      "api",
      "frontend",
    ),
  },
});

const policy = (podSelector, from?, id = "policy") =>
  object("networking.k8s.io/v1", "NetworkPolicy", id, { spec: { podSelector, ingress: from && [{ from: [from] }] } });
const tierIn = (...values) => ({ matchExpressions: [{ key: "tier", operator: "In", values }] });

ruleCases(danglingNetworkPolicySelector, {
  valid: {
    "an empty selector never dangles": inComplete(policy({})),
    "an empty selector, with pods only in another namespace": inComplete(
      deployment("shop/web"),
      policy({}, undefined, "blog/all"),
    ),
    "an expression that matches": inComplete(tiered, policy(tierIn("worker", "frontend"))),
    "a peer in other namespaces": yaml(
      web,
      policy({}, { namespaceSelector: {}, podSelector: { matchLabels: { app: "storefronts" } } }),
    ),
    "a peer that is a sibling": yaml(tiered, policy({}, { podSelector: { matchLabels: { app: "shop", tier: "db" } } })),
  },
  invalid: {
    "an expression that does not match": unfixable([tiered, policy(tierIn("worker"))], "matches no pods", {
      complete: true,
    }),
    "a misspelt value in an expression": mended((tier) => [tiered, policy(tierIn(tier))], "frontnd", "frontend"),
    "a misspelt peer": mended(
      (app) => [web, policy({}, { podSelector: { matchLabels: { app } } })],
      "storefrnt",
      "storefront",
    ),
  },
});

const labelledService = object("v1", "Service", "shop/web", { metadata: { labels: { app: "storefront" } } });
const monitor = (app, namespaceSelector?, id = "ops/web") =>
  object("monitoring.coreos.com/v1", "ServiceMonitor", id, {
    spec: { selector: { matchLabels: { app } }, namespaceSelector },
  });

ruleCases(danglingMonitorSelector, {
  valid: {
    "any namespace": inComplete(labelledService, monitor("storefront", { any: true })),
    "a listed namespace": inComplete(labelledService, monitor("storefront", { matchNames: ["blog", "shop"] })),
  },
  invalid: {
    "a misspelt label": mended((app) => [labelledService, monitor(app, { any: true })], "storefrnt", "storefront"),
    "a Service in another namespace": mended(
      (selector) => [labelledService, monitor("storefront", selector)],
      undefined,
      { matchNames: ["shop"] },
    ),
  },
});

const spread = (matchLabels) =>
  deployment("web", {
    pod: { topologySpreadConstraints: [{ maxSkew: 1, topologyKey: "zone", labelSelector: { matchLabels } }] },
  });

ruleCases(danglingSpreadSelector, {
  valid: {
    "its own pods": yaml(spread({ app: "storefront" })),
    "another workload's pods": yaml(spread({ app: "cache" }), deployment("cache", { labels: { app: "cache" } })),
    "a label that a controller adds": yaml(spread({ "job-name": "web" })),
  },
  invalid: {
    "a misspelt label": mended((app) => [spread({ app })], "storefrnt", "storefront"),
    "copied from another workload": mended(
      (labels) => [spread(labels)],
      { app: "operator" },
      { app: "storefront" },
      { message: "neither" },
    ),
  },
});

const avoids = (matchLabels, term = {}) =>
  deployment("shop/web", {
    pod: {
      affinity: {
        podAntiAffinity: {
          preferredDuringSchedulingIgnoredDuringExecution: [
            { weight: 1, podAffinityTerm: { labelSelector: { matchLabels }, ...term } },
          ],
        },
      },
    },
  });

ruleCases(danglingAffinitySelector, {
  valid: {
    "its own pods": inComplete(avoids({ app: "storefront" })),
    "pods that are declared elsewhere": yaml(avoids({ app: "cache" })),
    "pods in another namespace": yaml(avoids({ app: "storefronts" }, { namespaces: ["blog"] })),
  },
  invalid: {
    "a misspelt label": mended((app) => [avoids({ app })], "storefrnt", "storefront"),
    "a label that its own pods lack": mended(
      (release) => [avoids({ app: "storefront", release })],
      "stable",
      undefined,
    ),
  },
});
