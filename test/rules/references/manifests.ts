import { stringify } from "yaml";

export const yaml = (...objects) =>
  objects.map((object) => stringify(object, { aliasDuplicateObjects: false, lineWidth: 0 })).join("---\n");

/** `id` is `name` or `namespace/name`. */
export function object(apiVersion, kind, id, { metadata = {}, ...rest } = {}) {
  const [name, namespace] = id.split("/").reverse();
  return { apiVersion, kind, metadata: { name, namespace, ...metadata }, ...rest };
}

export function deployment(id, { labels = { app: "storefront" }, container = {}, pod = {}, ...spec } = {}) {
  const containers = [{ name: "main", image: "nginx:1.27", ...container }];
  return object("apps/v1", "Deployment", id, {
    spec: {
      ...spec,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers, ...pod } },
    },
  });
}

export const service = (id, selector, ports = [{ name: "http", port: 80 }], spec = {}) =>
  object("v1", "Service", id, { spec: { selector, ports, ...spec } });
export const configMap = (id, data = { mode: "fast" }) => object("v1", "ConfigMap", id, { data });
export const secret = (id, metadata = {}) => object("v1", "Secret", id, { metadata, stringData: { password: "x" } });
export const account = (id) => object("v1", "ServiceAccount", id);
export const budget = (bound, matchLabels = { app: "storefront" }, id = "budget") =>
  object("policy/v1", "PodDisruptionBudget", id, { spec: { ...bound, selector: { matchLabels } } });
export const autoscaler = (target, minReplicas = 1) =>
  object("autoscaling/v2", "HorizontalPodAutoscaler", "scaler", {
    spec: { minReplicas, maxReplicas: 9, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", ...target } },
  });
export const helmRelease = (id, spec = {}) => object("helm.toolkit.fluxcd.io/v2", "HelmRelease", id, { spec });

export const readsConfig = (name, id = "web", extra = {}) =>
  deployment(id, { container: { envFrom: [{ configMapRef: { name, ...extra } }] } });
export const readsSecret = (name, id = "web") => deployment(id, { container: { envFrom: [{ secretRef: { name } }] } });

/** A case whose objects are `build(wrong)` before the fix and `build(right)` after it. */
export const mended = (build, wrong, right, finding = {}) => ({
  files: yaml(...build(wrong)),
  findings: [{ fix: "unsafe", ...finding }],
  fixed: yaml(...build(right)),
});

export const unfixable = (objects, message, config?) => ({
  files: yaml(...objects),
  config,
  findings: [{ fix: "none", message }],
});

export const inComplete = (...objects) => ({ files: yaml(...objects), config: { complete: true } });
