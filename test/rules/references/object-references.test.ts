import danglingBackend from "../../../rules/references/dangling-backend.js";
import danglingBindingSubject from "../../../rules/references/dangling-binding-subject.js";
import danglingFluxRef from "../../../rules/references/dangling-flux-ref.js";
import danglingRoleRef from "../../../rules/references/dangling-role-ref.js";
import danglingScaleTarget from "../../../rules/references/dangling-scale-target.js";
import danglingStatefulsetService from "../../../rules/references/dangling-statefulset-service.js";
import unknownBackendPort from "../../../rules/references/unknown-backend-port.js";
import { ruleCases } from "../../support/rule-cases.js";
import {
  account,
  autoscaler,
  deployment,
  helmRelease,
  inComplete,
  mended,
  object,
  service,
  unfixable,
  yaml,
} from "./manifests.js";

const ingress = (name, port = { number: 80 }, id = "shop") =>
  object("networking.k8s.io/v1", "Ingress", id, {
    spec: { rules: [{ http: { paths: [{ path: "/", pathType: "Prefix", backend: { service: { name, port } } }] } }] },
  });
const route = (backend) =>
  object("gateway.networking.k8s.io/v1", "HTTPRoute", "edge/shop", {
    spec: { rules: [{ backendRefs: [{ port: 80, ...backend }] }] },
  });
const storefront = service("shop/storefront", { app: "storefront" });

ruleCases(danglingBackend, {
  valid: {
    "an AWS action": inComplete(storefront, ingress("storefronts", { name: "use-annotation" })),
    "a backend of another kind": inComplete(
      route({ name: "storefront", kind: "ServiceImport", group: "multicluster.x-k8s.io" }),
    ),
    "a route that names the namespace": yaml(storefront, route({ name: "storefront", namespace: "shop" })),
  },
  invalid: {
    "a misspelt Service": mended((name) => [storefront, ingress(name)], "storefrnt", "storefront"),
    "an Ingress in another namespace": mended(
      (id) => [storefront, ingress("storefront", undefined, id)],
      "edge/shop",
      "shop/shop",
    ),
    "a route that leaves out the namespace": mended(
      (namespace) => [storefront, route({ name: "storefront", namespace })],
      undefined,
      "shop",
    ),
  },
});

const twoPorts = service("storefront", undefined, [
  { name: "http", port: 80, targetPort: 8080 },
  { name: "admin", port: 81 },
]);

ruleCases(unknownBackendPort, {
  valid: {
    "by name and by number": yaml(twoPorts, ingress("storefront"), ingress("storefront", { name: "admin" }, "admin")),
    "an ExternalName": yaml(
      service("storefront", undefined, undefined, { type: "ExternalName" }),
      ingress("storefront", { number: 443 }),
    ),
    "a port that is a placeholder": yaml(
      service("storefront", undefined, [{ port: "${PORT}" }]),
      ingress("storefront"),
    ),
  },
  invalid: {
    "the pod's port for the Service's": mended((number) => [twoPorts, ingress("storefront", { number })], 8080, 80),
    "a misspelt name": mended((name) => [twoPorts, ingress("storefront", { name })], "admn", "admin"),
    "the only port has no name": mended(
      (port) => [service("storefront", undefined, [{ port: 80 }]), ingress("storefront", port)],
      { name: "http" },
      { number: 80 },
    ),
    "a route and the only port": mended(
      (port) => [storefront, route({ name: "storefront", namespace: "shop", port })],
      443,
      80,
    ),
    "no way to choose": unfixable([twoPorts, ingress("storefront", { number: 443 })], "has no port 443"),
  },
});

const RBAC = "rbac.authorization.k8s.io/v1";
const binding = (roleRef, ...subjects) =>
  object(RBAC, "RoleBinding", "shop/binding", {
    roleRef,
    subjects: subjects.map((subject) => ({ kind: "ServiceAccount", ...subject })),
  });
const VIEW = { kind: "ClusterRole", name: "view" };

ruleCases(danglingRoleRef, {
  valid: {
    "a built-in role": inComplete(object(RBAC, "ClusterRole", "views"), binding(VIEW)),
    "a system role": inComplete(binding({ kind: "ClusterRole", name: "system:auth-delegator" })),
  },
  invalid: {
    "a misspelt role": mended(
      (name) => [object(RBAC, "Role", "shop/reader"), binding({ kind: "Role", name })],
      "raeder",
      "reader",
    ),
    "a ClusterRole called a Role": mended(
      (kind) => [object(RBAC, "ClusterRole", "reader"), binding({ kind, name: "reader" })],
      "Role",
      "ClusterRole",
    ),
  },
});

ruleCases(danglingBindingSubject, {
  valid: {
    "a user": inComplete(account("shop/alice"), binding(VIEW, { kind: "User", name: "alicia" })),
    "one name bound in several namespaces": yaml(
      account("shop/agent"),
      binding(VIEW, { name: "agent" }, { name: "agent", namespace: "blog" }),
    ),
  },
  invalid: {
    "a misspelt account": mended((name) => [account("shop/agent"), binding(VIEW, { name })], "agnet", "agent"),
    "the wrong namespace": mended(
      (namespace) => [account("ops/agent"), binding(VIEW, { name: "agent", namespace })],
      "default",
      "ops",
    ),
  },
});

const rollout = { ...deployment("storefront"), apiVersion: "argoproj.io/v1alpha1", kind: "Rollout" };

ruleCases(danglingScaleTarget, {
  valid: {
    "a custom kind": inComplete(
      object("example.com/v1", "Pool", "workers"),
      autoscaler({ apiVersion: "example.com/v1", kind: "Pool", name: "workers" }),
    ),
  },
  invalid: {
    "a misspelt workload": mended(
      (name) => [deployment("storefront"), autoscaler({ name })],
      "storefrnt",
      "storefront",
    ),
    "a Deployment that became a Rollout": mended(
      (target) => [rollout, autoscaler({ ...target, name: "storefront" })],
      {},
      { apiVersion: rollout.apiVersion, kind: "Rollout" },
    ),
  },
});

const statefulSet = (serviceName) => ({ ...deployment("db", { serviceName }), kind: "StatefulSet" });

ruleCases(danglingStatefulsetService, {
  valid: { "no Service at all": yaml(statefulSet("db-headless")) },
  invalid: {
    "a misspelt Service": mended((name) => [service("db-headless"), statefulSet(name)], "db-headles", "db-headless"),
  },
});

const source = (kind, id) => object("source.toolkit.fluxcd.io/v1", kind, id);
const kustomization = (id, spec = {}) => object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", id, { spec });

ruleCases(danglingFluxRef, {
  valid: {
    "an object is not its own near miss": yaml(kustomization("apps", { dependsOn: [{ name: "app" }] })),
    "a source from elsewhere": yaml(
      kustomization("apps", { sourceRef: { kind: "GitRepository", name: "flux-system" } }),
    ),
  },
  invalid: {
    dependsOn: mended(
      (name) => [kustomization("infra"), kustomization("apps", { dependsOn: [{ name }] })],
      "infar",
      "infra",
    ),
    chartRef: mended(
      (name) => [
        source("OCIRepository", "podinfo"),
        helmRelease("podinfo", { chartRef: { kind: "OCIRepository", name } }),
      ],
      "podinfos",
      "podinfo",
    ),
    "a chart's source in another namespace": mended(
      (namespace) => [
        source("HelmRepository", "flux-system/charts"),
        helmRelease("shop/web", {
          chart: { spec: { sourceRef: { kind: "HelmRepository", name: "charts", namespace } } },
        }),
      ],
      undefined,
      "flux-system",
    ),
    "a source of another kind": mended(
      (kind) => [source("OCIRepository", "platform"), kustomization("apps", { sourceRef: { kind, name: "platform" } })],
      "GitRepository",
      "OCIRepository",
    ),
  },
});
