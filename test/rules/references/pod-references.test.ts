import danglingConfigMap from "../../../rules/references/dangling-config-map.js";
import danglingSecret from "../../../rules/references/dangling-secret.js";
import danglingServiceAccount from "../../../rules/references/dangling-service-account.js";
import danglingVolumeClaim from "../../../rules/references/dangling-volume-claim.js";
import unknownConfigKey from "../../../rules/references/unknown-config-key.js";
import { ruleCases } from "../../support/rule-cases.js";
import {
  account,
  configMap,
  deployment,
  helmRelease,
  inComplete,
  mended,
  object,
  readsConfig,
  readsSecret,
  secret,
  unfixable,
  yaml,
} from "./manifests.js";

const typo = yaml(configMap("settings"), readsConfig("setings"));
const application = (source) =>
  object("argoproj.io/v1alpha1", "Application", "argocd/setings", {
    spec: { source, destination: { namespace: "shop" } },
  });

ruleCases(danglingConfigMap, {
  valid: {
    "the target is there": yaml(configMap("settings"), readsConfig("settings")),
    "a missing target with no near miss": yaml(configMap("settings"), readsConfig("features")),
    "names that differ by a number": yaml(configMap("shard-1"), readsConfig("shard-2")),
    "a name and its numbered twin": yaml(configMap("shard"), readsConfig("shard2")),
    "names that differ by a letter of a series": yaml(configMap("zone-a"), readsConfig("zone-b")),
    "two edits in a short name": yaml(configMap("app"), readsConfig("aws")),
    "two near misses": yaml(configMap("settings"), configMap("setting"), readsConfig("settinx")),
    "an optional reference": yaml(configMap("settings"), readsConfig("setings", "web", { optional: true })),
    "an omitted namespace matches any": yaml(configMap("settings"), readsConfig("settings", "shop/web")),
    "a similar name in another namespace": yaml(configMap("blog/settings"), readsConfig("setings", "shop/web")),
    "a placeholder": yaml(configMap("settings"), readsConfig("${NAME}s")),
    "the similar one is read as well": yaml(
      configMap("app-config"),
      deployment("web", {
        container: { envFrom: [{ configMapRef: { name: "app-config" } }, { configMapRef: { name: "api-config" } }] },
      }),
    ),
    "the near miss is in another folder": {
      files: { "a/c.yaml": yaml(configMap("settings")), "b/d.yaml": yaml(readsConfig("setings")) },
    },
    "the target is in another folder": { files: { "a/app.yaml": typo, "b/c.yaml": yaml(configMap("setings")) } },
    "a templated name could be the target": {
      files: { "app.yaml": typo, "c.yaml.j2": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: set{{ x }}\n" },
    },
    "an unreadable neighbour mentions it": {
      files: { "app.yaml": typo, "c.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: setings\n" },
    },
    "config says that it is installed": { files: typo, config: { installed: [{ kind: "ConfigMap", name: "set*" }] } },
    "a release of that name installs it": yaml(configMap("redis-conf"), readsConfig("redis-cnf"), helmRelease("redis")),
    "an Application of that name installs it": {
      files: { "app.yaml": typo, "argo.yaml": yaml(application({ chart: "x" })) },
    },
    "any release may install it in a complete cluster": inComplete(readsConfig("features"), helmRelease("redis")),
    "every namespace has the root certificate": inComplete(readsConfig("kube-root-ca.crt")),
    "stray-namespace moves a target that is out of place": yaml(
      configMap("blog/settings"),
      readsConfig("settings", "shop/web"),
    ),
  },
  invalid: {
    "a misspelt name": mended((name) => [configMap("settings"), readsConfig(name)], "setings", "settings", {
      path: "spec.template.spec.containers[0].envFrom[0].configMapRef.name",
      message: 'there is no ConfigMap "setings", only "settings"',
    }),
    "a projected volume": mended(
      (name) => [
        configMap("settings"),
        deployment("web", { pod: { volumes: [{ name: "v", projected: { sources: [{ configMap: { name } }] } }] } }),
      ],
      "settnigs",
      "settings",
    ),
    "an unrelated release clears nothing": mended(
      (name) => [configMap("settings"), readsConfig(name), helmRelease("redis")],
      "setings",
      "settings",
    ),
    "an Application that applies this very folder clears nothing": {
      files: { "apps/shop/app.yaml": typo, "argo.yaml": yaml(application({ path: "./apps/shop" })) },
      findings: [{ fix: "unsafe" }],
      fixed: {
        "apps/shop/app.yaml": yaml(configMap("settings"), readsConfig("settings")),
        "argo.yaml": yaml(application({ path: "./apps/shop" })),
      },
    },
    "a lone workload joins the rest": mended(
      (id) => [configMap("shop/settings"), account("shop/web"), readsConfig("settings", id)],
      "shpo/web",
      "shop/web",
      { message: 'is in namespace "shop", not "shpo"' },
    ),
    "both ends are settled in their namespaces": unfixable(
      [
        configMap("blog/settings"),
        readsConfig("settings", "blog/blog"),
        readsConfig("settings", "shop/web"),
        account("shop/web"),
      ],
      'is in namespace "blog"',
    ),
    "a complete cluster lacks it": unfixable([readsConfig("features")], "the cluster has no ConfigMap", {
      complete: true,
    }),
  },
});

const MAKERS = {
  ExternalSecret: object("external-secrets.io/v1", "ExternalSecret", "x", { spec: { target: { name: "database" } } }),
  "ExternalSecret without a target": object("external-secrets.io/v1", "ExternalSecret", "database"),
  SealedSecret: object("bitnami.com/v1alpha1", "SealedSecret", "database"),
  Certificate: object("cert-manager.io/v1", "Certificate", "x", { spec: { secretName: "database" } }),
  SecretProviderClass: object("secrets-store.csi.x-k8s.io/v1", "SecretProviderClass", "x", {
    spec: { secretObjects: [{ secretName: "database" }] },
  }),
  "a reflected Secret": secret("vault/database", {
    annotations: { "reflector.v1.k8s.emberstack.com/reflection-allowed": "true" },
  }),
  "an operator": object("postgresql.cnpg.io/v1", "Cluster", "data"),
};
const ingress = (secretName, annotations?) =>
  object("networking.k8s.io/v1", "Ingress", "shop", { metadata: { annotations }, spec: { tls: [{ secretName }] } });

ruleCases(danglingSecret, {
  valid: {
    ...Object.fromEntries(
      Object.entries(MAKERS).map(([title, maker]) => [
        `made by ${title}`,
        inComplete(maker, secret("databases"), readsSecret("database", "shop/web")),
      ]),
    ),
    "cert-manager issues an Ingress's Secret": yaml(
      secret("shop-tls"),
      ingress("shops-tls", { "cert-manager.io/cluster-issuer": "acme" }),
    ),
  },
  invalid: {
    "a maker is a near miss too": mended((name) => [MAKERS.Certificate, readsSecret(name)], "databse", "database"),
    "a pull secret": mended(
      (name) => [secret("registry"), deployment("web", { pod: { imagePullSecrets: [{ name }] } })],
      "regsitry",
      "registry",
    ),
    "an Ingress's certificate": mended((name) => [secret("shop-tls"), ingress(name)], "shops-tls", "shop-tls"),
  },
});

const readsKey = (key, extra = {}) =>
  deployment("web", {
    container: { env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "settings", key, ...extra } } }] },
  });

ruleCases(unknownConfigKey, {
  valid: {
    "the key is there": yaml(configMap("settings"), readsKey("mode")),
    "an optional key": yaml(configMap("settings"), readsKey("mod", { optional: true })),
    "an empty stub": yaml(configMap("settings", {}), readsKey("mode")),
    "an alternative has the key": {
      files: {
        "a.yaml": yaml(configMap("settings"), readsKey("modes")),
        "other/b.yaml": yaml(configMap("settings", { modes: "all" })),
      },
    },
    "a template may add keys": {
      files: {
        "a.yaml": yaml(readsKey("modes")),
        "b.yaml.j2": `${yaml(configMap("settings"))}  {{ more | to_yaml }}\n`,
      },
    },
  },
  invalid: {
    "a misspelt key": mended((key) => [configMap("settings"), readsKey(key)], "modes", "mode"),
    "a key that is not there": unfixable([configMap("settings"), readsKey("timeout")], 'has no key "timeout"'),
    "a volume's item": mended(
      (key) => [
        secret("database"),
        deployment("web", {
          pod: { volumes: [{ name: "v", secret: { secretName: "database", items: [{ key, path: "p" }] } }] },
        }),
      ],
      "pasword",
      "password",
    ),
  },
});

const mounts = (claimName) =>
  deployment("web", { pod: { volumes: [{ name: "v", persistentVolumeClaim: { claimName } }] } });

ruleCases(danglingVolumeClaim, {
  valid: {
    "a claim template takes the volume's place": inComplete(
      object("apps/v1", "StatefulSet", "db", {
        spec: { ...mounts("data").spec, volumeClaimTemplates: [{ metadata: { name: "v" } }] },
      }),
    ),
    "a StatefulSet makes the claim": inComplete(
      object("apps/v1", "StatefulSet", "db", { spec: { volumeClaimTemplates: [{ metadata: { name: "data" } }] } }),
      mounts("data-db-0"),
    ),
  },
  invalid: {
    "a misspelt claim": mended(
      (name) => [object("v1", "PersistentVolumeClaim", "uploads"), mounts(name)],
      "upload",
      "uploads",
    ),
  },
});

const runsAs = (serviceAccountName) => deployment("web", { pod: { serviceAccountName } });

ruleCases(danglingServiceAccount, {
  valid: { "default always exists": inComplete(account("defaults"), runsAs("default")) },
  invalid: {
    "a misspelt account": mended((name) => [account("storefront"), runsAs(name)], "store-front", "storefront"),
  },
});
