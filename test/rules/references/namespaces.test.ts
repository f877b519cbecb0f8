import duplicateObject from "../../../rules/references/duplicate-object.js";
import strayNamespace from "../../../rules/references/stray-namespace.js";
import { ruleCases } from "../../support/rule-cases.js";
import { account, configMap, deployment, mended, readsConfig, secret, service, unfixable, yaml } from "./manifests.js";

const selectsWeb = (id) => service(id, { app: "storefront" });

ruleCases(strayNamespace, {
  valid: {
    "no object names a namespace": yaml(configMap("settings"), readsConfig("settings"), selectsWeb("web")),
    "one of two is not an odd one out": yaml(deployment("shop/web"), selectsWeb("web")),
    "the odd one works with none of the others": yaml(
      account("shop/web"),
      deployment("shop/web"),
      configMap("dashboards"),
    ),
    "the others are in default": yaml(account("default/web"), deployment("default/web"), selectsWeb("web")),
    "the others disagree": yaml(account("blog/web"), deployment("shop/web"), selectsWeb("web")),
    "it has a file of its own": {
      files: { "a.yaml": yaml(account("shop/web"), deployment("shop/web")), "b.yaml": yaml(selectsWeb("web")) },
    },
    "its user has a copy": yaml(configMap("settings"), configMap("shop/settings"), readsConfig("settings", "shop/web")),
    "pods run where it is": yaml(
      configMap("blog/settings"),
      deployment("blog/blog"),
      readsConfig("settings", "shop/web"),
    ),
  },
  invalid: {
    "a Service without its pods' namespace": mended(
      (id) => [account("shop/web"), deployment("shop/web"), selectsWeb(id)],
      "web",
      "shop/web",
      { severity: "warning" },
    ),
    "a workload without its Service's namespace": mended(
      (id) => [account("shop/web"), selectsWeb("shop/web"), deployment(id)],
      "web",
      "shop/web",
    ),
    "a ConfigMap without its user's namespace": mended(
      (id) => [account("shop/web"), configMap(id), readsConfig("settings", "shop/web")],
      "settings",
      "shop/settings",
    ),
    "a ConfigMap in another namespace": mended(
      (id) => [configMap(id), readsConfig("settings", "shop/web")],
      "blog/settings",
      "shop/settings",
      { severity: "error" },
    ),
  },
});

ruleCases(duplicateObject, {
  valid: {
    "alternatives in two files": {
      files: { "a.yaml": yaml(configMap("settings")), "b.yaml": yaml(configMap("settings")) },
    },
    "two namespaces": yaml(configMap("shop/settings"), configMap("blog/settings")),
    "two kinds": yaml(configMap("web"), secret("web")),
  },
  invalid: {
    "an exact copy": mended((copies) => Array(copies).fill(configMap("settings")), 2, 1, { fix: "safe" }),
    "two that differ": unfixable(
      [configMap("settings"), configMap("settings", { mode: "slow" })],
      "declared twice in this file",
    ),
  },
});
