import unknownMonitorPort from "../../../rules/references/unknown-monitor-port.js";
import unknownProbePort from "../../../rules/references/unknown-probe-port.js";
import unknownTargetPort from "../../../rules/references/unknown-target-port.js";
import { ruleCases } from "../../support/rule-cases.js";
import { deployment, mended, object, service, unfixable, yaml } from "./manifests.js";

const HTTP = { name: "http", containerPort: 8080 };
const METRICS = { name: "metrics", containerPort: 9090 };
const listens = (...ports) => deployment("web", { container: { ports } });
const targets = (targetPort, rest = {}) => service("web", { app: "storefront" }, [{ port: 80, targetPort, ...rest }]);

ruleCases(unknownTargetPort, {
  valid: {
    "a declared name": yaml(listens(HTTP), targets("http")),
    "an undeclared number": yaml(listens(HTTP), targets(3000)),
    "no pods in sight": yaml(targets("http")),
    "a port that a mesh injects": yaml(listens(HTTP), targets("http-envoy-prom")),
    "a sidecar's port": yaml(
      deployment("web", {
        pod: { initContainers: [{ name: "proxy", image: "envoy", restartPolicy: "Always", ports: [HTTP] }] },
      }),
      targets("http"),
    ),
    "another selected workload has it": {
      files: { "a/a.yaml": yaml(listens(METRICS), targets("http")), "b/b.yaml": yaml(listens(HTTP)) },
    },
  },
  invalid: {
    "a misspelt name": mended((name) => [listens(HTTP, METRICS), targets(name)], "htpp", "http"),
    "the only port has no name": mended((port) => [listens({ containerPort: 8080 }), targets(port)], "web", 8080),
    "another protocol": unfixable([listens(HTTP), targets("http", { protocol: "UDP" })], "no UDP port"),
    "no way to choose": unfixable([listens(HTTP, METRICS), targets("web")], 'no TCP port named "web"'),
  },
});

const probes = (port, ports, pod = {}) =>
  deployment("web", { container: { ports, readinessProbe: { httpGet: { port } } }, pod });

ruleCases(unknownProbePort, {
  valid: {
    "a declared name": yaml(probes("http", [HTTP])),
    "an undeclared number": yaml(probes(8081, [HTTP])),
    "a patch": yaml(probes("http")).replace(/ *image: .*\n/, ""),
  },
  invalid: {
    "a misspelt name": mended((name) => [probes(name, [HTTP, METRICS])], "metric", "metrics", { fix: "safe" }),
    "the only port": mended((name) => [probes(name, [METRICS])], "monitoring", "metrics"),
    "another container's port": mended(
      (port) => [probes(port, [METRICS], { initContainers: [{ name: "proxy", ports: [HTTP] }] })],
      "http",
      8080,
    ),
    "a hook": mended(
      (port) => [deployment("web", { container: { ports: [HTTP], lifecycle: { preStop: { httpGet: { port } } } } })],
      "web",
      "http",
    ),
    "no ports at all": unfixable([probes("http")], 'no port named "http"'),
  },
});

const scrapes = (...names) =>
  object("monitoring.coreos.com/v1", "PodMonitor", "web", {
    spec: { selector: { matchLabels: { app: "storefront" } }, podMetricsEndpoints: names.map((port) => ({ port })) },
  });

ruleCases(unknownMonitorPort, {
  valid: { "a port that only some installations have": yaml(listens(METRICS), scrapes("metrics", "reloader")) },
  invalid: {
    "a misspelt port": mended((name) => [listens(HTTP, METRICS), scrapes("http", name)], "metric", "metrics"),
    "no endpoint exists": mended((name) => [listens(METRICS), scrapes(name)], "web", "metrics"),
  },
});
