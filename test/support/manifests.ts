// Small manifests for the tests that are about the engine, not about a rule.

/** A CNI agent that tolerates too little: one `cni-missing-toleration` error, with a safe fix. */
export const cni = (name = "calico-node") => `apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ${name}
spec:
  selector:
    matchLabels: {k8s-app: calico-node}
  template:
    metadata:
      labels: {k8s-app: calico-node}
    spec:
      hostNetwork: true
      containers:
        - name: agent
          image: calico/node:v3.28.0
      tolerations:
        - key: CriticalAddonsOnly # kept
          operator: Exists
`;

export const mendedCni = (name) => `${cni(name)}        - operator: Exists
          effect: NoSchedule
        - operator: Exists
          effect: NoExecute
`;

export const configMap = (name, data = "  level: info\n") => `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
data:
${data}`;

/** One `wrong-type` error, with a safe fix. */
export const numberInConfigMap = (name) => configMap(name, "  port: 8080\n");

export const podUsing = (configMapName) => `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: web:1
      envFrom:
        - configMapRef:
            name: ${configMapName}
`;
