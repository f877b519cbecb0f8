/**
 * Objects on removed versions, each written as a diff: a line that starts with `<` is only in the old text, one with
 * `>` only in the migrated text. `safety` is that of the fix.
 */
function migration(diff, safety = "safe") {
  const side = (other) =>
    `${diff
      .slice(1)
      .replace(new RegExp(`^${other}.*\\n`, "gm"), "")
      .replace(/^../gm, "")}`;
  return { before: side(">"), after: side("<"), safety };
}

const header = (before, after, kind, name = "web") => `
< apiVersion: ${before}
> apiVersion: ${after}
  kind: ${kind}
  metadata:
    name: ${name}`;

const inGroup = (group, kind, name, before = "v1beta1") =>
  header(`${group}.k8s.io/${before}`, `${group}.k8s.io/v1`, kind, name);

const POD = `
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - name: web
          image: nginx:1.27`;

const SELECTOR = `
>   selector:
>     matchLabels:
>       app: web`;

const crd = (group = "example.com") => `${inGroup("apiextensions", "CustomResourceDefinition", `cats.${group}`)}
  spec:
    group: ${group}
    names:
      kind: Cat
      plural: cats`;

const hpa = (before) => `${header(before, "autoscaling/v2", "HorizontalPodAutoscaler")}
  spec:
    maxReplicas: 3
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: web
    metrics:`;

const priorityLevel = (before) => `${inGroup("flowcontrol.apiserver", "PriorityLevelConfiguration", "web", before)}
  spec:
    type: Limited
    limited:
      limitResponse:
        type: Reject`;

export const MIGRATIONS = {
  "a Deployment of extensions": migration(`${header("extensions/v1beta1", "apps/v1", "Deployment")}
  spec:${SELECTOR}
>   strategy:
>     rollingUpdate:
>       maxSurge: 1
>       maxUnavailable: 1${POD}
`),
  "a Deployment that states its settings and asks for a rollback": migration(
    `${header("extensions/v1beta1", "apps/v1", "Deployment")}
  spec:${SELECTOR.replaceAll(">", " ")}
    strategy:
      type: Recreate
    revisionHistoryLimit: 3
    progressDeadlineSeconds: 60
<   rollbackTo:
<     revision: 1${POD}
`,
    "unsafe",
  ),
  "a Deployment of apps/v1beta1": migration(`${header("apps/v1beta1", "apps/v1", "Deployment")}
  spec:${SELECTOR}
>   revisionHistoryLimit: 2${POD}
`),
  "a Deployment of apps/v1beta2": migration(`${header("apps/v1beta2", "apps/v1", "Deployment")}
  spec:${SELECTOR.replaceAll(">", " ")}${POD}
`),
  "a DaemonSet": migration(`${header("extensions/v1beta1", "apps/v1", "DaemonSet")}
  spec:
<   templateGeneration: 1${SELECTOR}
>   updateStrategy:
>     type: OnDelete${POD}
`),
  "a StatefulSet": migration(`${header("apps/v1beta1", "apps/v1", "StatefulSet")}
  spec:
    serviceName: web${SELECTOR}
>   updateStrategy:
>     type: OnDelete${POD}
`),
  "a ReplicaSet": migration(`${header("extensions/v1beta1", "apps/v1", "ReplicaSet")}
  spec:${SELECTOR}${POD}
`),
  "a NetworkPolicy": migration(`${header("extensions/v1beta1", "networking.k8s.io/v1", "NetworkPolicy")}
  spec:
    podSelector: {}
`),
  "an Ingress": migration(`${header("extensions/v1beta1", "networking.k8s.io/v1", "Ingress")}
  spec:
<   backend:
<     serviceName: fallback # the 404 page
<     servicePort: http
>   defaultBackend:
>     service:
>       name: fallback # the 404 page
>       port:
>         name: http
    rules:
    - http:
        paths:
        - path: /
          backend:
<           serviceName: web
<           servicePort: 80
>           service:
>             name: web
>             port:
>               number: 80
>         pathType: ImplementationSpecific
`),
  "a PodDisruptionBudget that selects nothing":
    migration(`${header("policy/v1beta1", "policy/v1", "PodDisruptionBudget")}
  spec:
    minAvailable: 1
<   selector: {}
`),
  "a PodDisruptionBudget": migration(`${header("policy/v1beta1", "policy/v1", "PodDisruptionBudget")}
  spec:
    minAvailable: 1${SELECTOR.replaceAll(">", " ")}
`),
  "a CronJob": migration(`${header("batch/v1beta1", "batch/v1", "CronJob")}
  spec:
    schedule: 0 * * * *
    jobTemplate:
      spec:${POD.replaceAll("\n", "\n    ")}
            restartPolicy: Never
`),
  "an autoscaler of v2beta1": migration(`${hpa("autoscaling/v2beta1")}
    - type: Resource
      resource:
        name: cpu
<       targetAverageUtilization: 80
>       target:
>         type: Utilization
>         averageUtilization: 80
    - type: Pods
      pods:
<       metricName: requests
<       targetAverageValue: 1k
>       metric:
>         name: requests
>       target:
>         type: AverageValue
>         averageValue: 1k
    - type: Object
      object:
<       target:
>       describedObject:
          apiVersion: v1
          kind: Service
          name: web
<       metricName: hits
<       targetValue: 10
>       metric:
>         name: hits
>       target:
>         type: Value
>         value: 10
    - type: External
      external:
<       metricName: queue
<       metricSelector:
<         matchLabels:
<           name: jobs
<       targetAverageValue: 30
>       metric:
>         name: queue
>         selector:
>           matchLabels:
>             name: jobs
>       target:
>         type: AverageValue
>         averageValue: 30
`),
  "an autoscaler of v2beta2": migration(`${hpa("autoscaling/v2beta2")}
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 80
`),
  "a CRD without a schema": migration(`${crd()}
<   version: v1
>   scope: Namespaced
>   versions:
>     - name: v1
>       served: true
>       storage: true
>       schema:
>         openAPIV3Schema:
>           type: object
>           x-kubernetes-preserve-unknown-fields: true
`),
  "a CRD whose versions share a schema and convert by webhook": migration(`${crd()}
    scope: Cluster
    preserveUnknownFields: false
    conversion:
      strategy: Webhook
<     webhookClientConfig:
<       url: https://example.com/convert
>     webhook:
>       clientConfig:
>         url: https://example.com/convert
>       conversionReviewVersions:
>       - v1beta1
<   version: v1
    versions:
    - name: v1
      served: true
      storage: true
>     schema:
>       openAPIV3Schema:
>         type: object # the root
>     subresources:
>       status: {}
>     additionalPrinterColumns:
>     - name: Age
>       type: date
>       jsonPath: .metadata.creationTimestamp
    - name: v2
      served: true
      storage: false
>     schema:
>       openAPIV3Schema:
>         type: object
>     subresources:
>       status: {}
>     additionalPrinterColumns:
>     - name: Age
>       type: date
>       jsonPath: .metadata.creationTimestamp
<   validation:
<     openAPIV3Schema:
<       type: object # the root
<   subresources:
<     status: {}
<   additionalPrinterColumns:
<   - name: Age
<     type: date
<     JSONPath: .metadata.creationTimestamp
`),
  "a CRD whose schema is not structural": migration(`${crd()}
    scope: Cluster
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          properties:
            metadata:
              type: object
<             description: Standard metadata.
            spec:
              oneOf:
              - required: [port]
              - required: [toys]
              properties:
                port:
                  anyOf:
                  - type: integer
                  - type: string
>                 x-kubernetes-int-or-string: true
                toys:
                  type: array
>                 items:
>                   x-kubernetes-preserve-unknown-fields: true
                tags:
                  additionalProperties:
                    type: string
>                 type: object
                notes:
                  description: Anything.
>                 x-kubernetes-preserve-unknown-fields: true
>             type: object
>             x-kubernetes-preserve-unknown-fields: true
>         type: object
>         x-kubernetes-preserve-unknown-fields: true
    - name: v2
      served: false
      storage: false
>     schema:
>       openAPIV3Schema:
>         type: object
>         x-kubernetes-preserve-unknown-fields: true
`),
  "a CRD in a protected group, with a check that v1 cannot express": migration(
    `${crd("pets.k8s.io").replace("\n  spec:", "\n>   annotations:\n>     api-approved.kubernetes.io: unapproved$&")}
    scope: Cluster
    versions:
    - name: v1
      served: true
      storage: true
>     schema:
>       openAPIV3Schema:
>         type: object
>         properties:
>           spec:
>             x-kubernetes-preserve-unknown-fields: true
>         x-kubernetes-preserve-unknown-fields: true
<   validation:
<     openAPIV3Schema:
<       type: object
<       properties:
<         spec:
<           oneOf:
<           - type: string
<           - type: boolean
`,
    "unsafe",
  ),
  "a webhook": migration(`${inGroup("admissionregistration", "ValidatingWebhookConfiguration")}
  webhooks:
  - name: web.example.com
    clientConfig:
      url: https://example.com/check
    sideEffects: None
>   admissionReviewVersions:
>   - v1beta1
>   failurePolicy: Ignore
>   matchPolicy: Exact
>   timeoutSeconds: 30
`),
  "a webhook with side effects": migration(
    `${inGroup("admissionregistration", "MutatingWebhookConfiguration")}
  webhooks:
  - name: web.example.com
    clientConfig:
      url: https://example.com/check
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    matchPolicy: Equivalent
    timeoutSeconds: 5
<   sideEffects: Some
>   sideEffects: NoneOnDryRun
`,
    "unsafe",
  ),
  "an EndpointSlice": migration(`${inGroup("discovery", "EndpointSlice")}
  addressType: IPv4
  endpoints:
  - addresses: [10.0.0.1]
<   topology:
<     kubernetes.io/hostname: node-1
<     topology.kubernetes.io/zone: a
>   nodeName: node-1
>   zone: a
`),
  "a priority level": migration(`${priorityLevel("v1beta1")}
<     assuredConcurrencyShares: 5
>     nominalConcurrencyShares: 5
`),
  "a priority level of zero shares": migration(`${priorityLevel("v1beta3")}
<     nominalConcurrencyShares: 0
>     nominalConcurrencyShares: 30
`),
  "an access review": migration(`
< apiVersion: authorization.k8s.io/v1beta1
> apiVersion: authorization.k8s.io/v1
  kind: SubjectAccessReview
  spec:
<   group: [staff]
>   groups: [staff]
    resourceAttributes:
      verb: get
      resource: pods
`),
  "a ClusterRole": migration(`${inGroup("rbac.authorization", "ClusterRole")}
  rules: []
`),
  "a binding of v1alpha1": migration(`${inGroup("rbac.authorization", "RoleBinding", "web", "v1alpha1")}
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: view
  subjects:
  - kind: Group
    name: staff
<   apiVersion: rbac.authorization.k8s.io/v1alpha1
`),
  "a StorageClass": migration(`${inGroup("storage", "StorageClass")}
  provisioner: example.com/disk
`),
  "a PriorityClass": migration(`${inGroup("scheduling", "PriorityClass")}
  value: 10
`),
  "an admission policy": migration(`${inGroup("admissionregistration", "ValidatingAdmissionPolicy")}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
    validations:
    - expression: object.spec.replicas < 9
`),
  "an Event": migration(
    `${inGroup("events", "Event")}
    namespace: default
  eventTime: "2024-01-01T00:00:00.000000Z"
  reportingController: example.com/web
  reportingInstance: web-1
  action: Start
  reason: Started
  type: Normal
< deprecatedCount: 2
`,
    "unsafe",
  ),
  "a device claim": migration(`${inGroup("resource", "ResourceClaimTemplate")}
  spec:
    spec:
      devices:
        requests:
        - name: gpu
<         deviceClassName: gpu.example.com
>         exactly:
>           deviceClassName: gpu.example.com
`),
  "a slice of devices": migration(`${inGroup("resource", "ResourceSlice")}
  spec:
    driver: gpu.example.com
    allNodes: true
    pool: {name: gpus, generation: 1, resourceSliceCount: 1}
    devices:
    - name: gpu-0
<     basic:
<       attributes:
<         model: {string: a100}
>     attributes:
>       model: {string: a100}
`),
};

/** A release that serves none of their old versions. */
export const AFTER_ALL_REMOVALS = { kubernetesVersion: "1.38" };
