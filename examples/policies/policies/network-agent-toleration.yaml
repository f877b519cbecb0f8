# The core of the built-in rule cni-missing-toleration, as a policy.
version: 1
id: network-agent-toleration
severity: error
message: A CNI agent must tolerate every taint.
why: Where a taint keeps the agent off a node, pods there get no network.
match: { kinds: [DaemonSet] }
for: podSpec
when: |
  self.containers.exists(container,
    container.image.matches('(^|/)(flannel|calico/node|cilium/cilium|amazon-k8s-cni|kube-router|weave-kube)([:@]|$)'))
assert:
  cel: |
    ['NoSchedule', 'NoExecute'].all(effect,
      self.?tolerations.orValue([]).exists(toleration,
        toleration.?operator.orValue('') == 'Exists' &&
        toleration.?key.orValue('') == '' &&
        toleration.?effect.orValue('') in ['', effect] &&
        !has(toleration.tolerationSeconds)))
at: [tolerations]
fix:
  title: Tolerate every taint
  edits:
    - { append: [tolerations], value: { operator: Exists } }
tests:
  - name: an agent that tolerates only the control plane
    invalid: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: calico-node}
      spec:
        template:
          spec:
            containers:
              - {name: calico-node, image: "docker.io/calico/node:v3.29.1"}
            tolerations:
              - key: node-role.kubernetes.io/control-plane
                effect: NoSchedule
    fixed: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: calico-node}
      spec:
        template:
          spec:
            containers:
              - {name: calico-node, image: "docker.io/calico/node:v3.29.1"}
            tolerations:
              - key: node-role.kubernetes.io/control-plane
                effect: NoSchedule
              - operator: Exists
  - name: one toleration for each effect
    valid: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: calico-node}
      spec:
        template:
          spec:
            containers:
              - {name: calico-node, image: "docker.io/calico/node:v3.29.1"}
            tolerations:
              - {operator: Exists, effect: NoSchedule}
              - {operator: Exists, effect: NoExecute}
  - name: a DaemonSet that is no CNI
    valid: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: logs}
      spec:
        template:
          spec:
            containers:
              - {name: logs, image: "fluent/fluent-bit:3.2"}
