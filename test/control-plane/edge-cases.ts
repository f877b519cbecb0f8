// Objects on either side of a limit that mutation seldom reaches. The server says which side each is on.
import { parse } from "yaml";

const lines = (text) => text.trim().split(/\n\s*/);
const objects = (apiVersion, kind, wrap, fragments) =>
  lines(fragments).map((fragment) =>
    parse(`{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: edge}, ${wrap(fragment)}}`),
  );

const spec = (body) => `spec: {${body}}`;
const APP = "containers: [{name: a, image: b}]";
const pod = (body) => spec(`${APP}, ${body}`);
const container = (body) => spec(`containers: [{name: a, image: b, ${body}}]`);
const JOB = `template: {spec: {restartPolicy: Never, ${APP}}}`;
const WORKLOAD = `selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {${APP}}}`;

export const EDGE_CASES = [
  ...objects(
    "batch/v1",
    "CronJob",
    (body) => spec(`${body}, jobTemplate: {spec: {${JOB}}}`),
    `
    schedule: "0 0 * * 7"
    schedule: "0,,5 0 ? * SUN-sat"
    schedule: "*-5 0 * * *"
    schedule: "5-1 0 * * *"
    schedule: "*/0 * * * *"
    schedule: "*/90 * * * *"
    schedule: " 0  0 * * * "
    schedule: "@every 1.5h"
    schedule: "@every 1d"
    schedule: "@reboot"
    schedule: "@daily "
    schedule: "@daily", timeZone: PST
    schedule: "@daily", timeZone: EST5EDT
    schedule: "@daily", timeZone: Europe/Kyiv
    schedule: "@daily", timeZone: europe/paris
    schedule: "@daily", timeZone: Etc/GMT+3
    schedule: "@daily", timeZone: "+01:00"
    schedule: "@daily", timeZone: GMT+3
    schedule: "@daily", timeZone: Local`,
  ),
  ...objects(
    "v1",
    "Pod",
    container,
    `
    resources: {limits: {cpu: "1e3"}}
    resources: {limits: {cpu: ""}}
    resources: {limits: {cpu: m}}
    resources: {limits: {memory: 1K}}
    resources: {requests: {cpu: 0.0002}, limits: {cpu: 0.0001}}
    resources: {limits: {kubernetes.io/a: 0.5}}
    resources: {limits: {requests.a.io/b: 1}}
    resources: {requests: {a.io/b: 0}}
    resources: {requests: {hugepages-2Mi: 3Mi, cpu: 1}, limits: {hugepages-2Mi: 3Mi}}
    restartPolicy: Always
    env: [{name: A, value: "", valueFrom: {fieldRef: {fieldPath: spec.host}}}]
    env: [{name: A, valueFrom: {}}]
    env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]
    envFrom: [{configMapRef: {name: a-}}]
    lifecycle: {preStop: {sleep: {seconds: 31}}}
    lifecycle: {preStop: {}}
    livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: X_A, value: b}]}}
    securityContext: {seccompProfile: {type: Localhost, localhostProfile: ""}}
    securityContext: {appArmorProfile: {type: Localhost, localhostProfile: ""}}
    securityContext: {windowsOptions: {runAsUserName: "a:b"}}
    terminationMessagePath: log`,
  ),
  ...objects(
    "v1",
    "Pod",
    pod,
    `
    initContainers: [{name: i, image: b, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]
    initContainers: [{name: i, image: b, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]
    initContainers: [{name: i, image: b, lifecycle: {}}]
    initContainers: [{name: i, image: b, restartPolicy: Never}]
    initContainers: [{name: i, image: b, restartPolicy: Never, startupProbe: {grpc: {port: 1}}}]
    hostNetwork: true, initContainers: [{name: i, image: b, ports: [{containerPort: 1, hostPort: 2}]}]
    terminationGracePeriodSeconds: -1
    imagePullSecrets: [{name: A_b}, {}]
    nodeSelector: {a: ""}
    volumes: [{name: a, csi: {driver: a, nodePublishSecretRef: {}}}]
    tolerations: [{key: a, tolerationSeconds: 1}]
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: "a b", whenUnsatisfiable: DoNotSchedule}]
    affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [a, a]}]}}
    volumes: [{name: a}]
    volumes: [{name: a, hostPath: {path: a}}]
    volumes: [{name: a, configMap: {name: A_b, items: [{key: a, path: ..a}]}}]
    volumes: [{name: a, projected: {}}]
    volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}, {secret: {name: a, items: [{key: a, path: a}]}}]}}]
    volumes: [{name: a, azureDisk: {diskName: a, diskURI: /subscriptions/a}}]
    volumes: [{name: a, fc: {targetWWNs: [a]}}]
    volumes: [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]
    hostAliases: [{ip: 010.0.0.1, hostnames: [a]}]
    hostAliases: [{ip: 10.0.0.1, hostnames: [a_b]}]
    dnsConfig: {searches: [".", a_b.c]}`,
  ),
  ...objects(
    "apps/v1",
    "StatefulSet",
    (body) => spec(`${WORKLOAD}, ${body}`),
    `
    serviceName: a.b
    revisionHistoryLimit: -1
    updateStrategy: {type: OnDelete, rollingUpdate: {}}
    updateStrategy: {rollingUpdate: {maxUnavailable: 0}}`,
  ),
  ...objects(
    "apps/v1",
    "Deployment",
    (body) => spec(`${WORKLOAD}, ${body}`),
    `
    minReadySeconds: 600
    strategy: {rollingUpdate: {maxSurge: 200%}}
    strategy: {type: Recreate, rollingUpdate: {}}`,
  ),
  ...objects(
    "batch/v1",
    "Job",
    (body) => spec(`${JOB}, ${body}`),
    `
    selector: {}
    selector: {matchLabels: {job-name: edge}}
    manualSelector: true
    activeDeadlineSeconds: 0
    completionMode: Indexed`,
  ),
  ...objects(
    "v1",
    "Service",
    spec,
    `
    type: ExternalName, externalName: a.io., ports: [{port: 1}]
    type: ExternalName, externalName: a.io, clusterIP: None
    type: ExternalName, externalName: 10.0.0.1
    externalName: A_b, ports: [{port: 1}]
    externalIPs: [192.0.2.1], externalTrafficPolicy: Local, ports: [{port: 1}]
    externalIPs: [127.0.0.1], ports: [{port: 1}]
    type: NodePort, clusterIP: None, ports: [{port: 1}]
    type: NodePort, allocateLoadBalancerNodePorts: false, ports: [{port: 1}]
    type: NodePort, loadBalancerSourceRanges: [], loadBalancerIP: a, ports: [{port: 1}]
    clusterIPs: [None]
    clusterIP: None, ipFamilies: [IPv4, IPv6]
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}, ports: [{port: 1}]`,
  ),
  ...objects(
    "networking.k8s.io/v1",
    "Ingress",
    (body) => spec(`defaultBackend: {service: {name: a, port: {number: 1}}}, ${body}`),
    `
    rules: [{host: "*"}]
    rules: [{host: 10.0.0.1}]
    rules: [{host: a.io.}]
    tls: [{hosts: [10.0.0.1]}]
    tls: [{hosts: [""]}]
    rules: [{http: {paths: [{path: "/a(/|$)(.*)", pathType: Prefix, backend: {service: {name: a, port: {number: 1}}}}]}}]
    rules: [{http: {paths: [{path: /a//b, pathType: Exact, backend: {service: {name: a, port: {number: 1}}}}]}}]`,
  ),
  ...objects(
    "networking.k8s.io/v1",
    "NetworkPolicy",
    spec,
    `
    policyTypes: [Ingress, Ingress]
    ingress: [{from: [{}]}]
    ingress: [{from: [{ipBlock: {cidr: 10.0.0.1/8}}], ports: [{}]}]`,
  ),
  ...objects(
    "v1",
    "Secret",
    (body) => body,
    `
    type: kubernetes.io/basic-auth, stringData: {password: ""}
    type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: ""}
    type: kubernetes.io/ssh-auth, data: {ssh-privatekey: ""}
    data: {a: "YR=="}
    data: {a: "YQ== "}
    data: {a: "-_-_"}`,
  ),
  ...objects(
    "v1",
    "PersistentVolumeClaim",
    (body) => spec(`accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}, ${body}`),
    `
    dataSource: {kind: VolumeSnapshot, name: a}
    dataSourceRef: {kind: VolumeSnapshot, name: a}
    storageClassName: "-"`,
  ),
  ...objects(
    "v1",
    "ResourceQuota",
    spec,
    `
    hard: {storage: 1Gi}
    hard: {deployments: 1}
    hard: {gold.storageclass.storage.k8s.io/requests.storage: 1.5}
    hard: {cpu: 1}, scopes: [BestEffort]
    hard: {requests.ephemeral-storage: 1Gi}, scopes: [Terminating]`,
  ),
  ...objects(
    "v1",
    "LimitRange",
    (body) => spec(`limits: [{${body}}]`),
    `
    type: Container, default: {a.io/b: 2}, defaultRequest: {a.io/b: 1}
    type: Container, min: {cpu: -1}`,
  ),
  ...objects(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    (body) => spec(`maxReplicas: 2, ${body}`),
    `
    scaleTargetRef: {kind: Deployment, name: a}
    scaleTargetRef: {apiVersion: v1, kind: Deployment, name: a}
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, metrics: [{type: Resource, resource: {name: cpu, target: {type: Value, value: 1}}}]
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, metrics: [{type: ContainerResource, containerResource: {name: a.io/b, container: a, target: {type: Utilization, averageUtilization: 1}}}]`,
  ),
];
