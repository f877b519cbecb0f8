version: 1
id: missing-disruption-budget
severity: warning
message: A Deployment with several replicas needs a PodDisruptionBudget.
why: Without one, draining nodes can take every replica down at once.
match: { kinds: [Deployment] }
when: self.spec.?replicas.orValue(1) > 1
assert:
  cel: |
    cluster.all('PodDisruptionBudget').exists(budget,
      budget.metadata.?namespace == self.metadata.?namespace &&
      budget.spec.?selector.?matchLabels.orValue({}).all(key, value,
        self.spec.template.metadata.labels[?key] == optional.of(value)))
at: [spec, replicas]
fix:
  title: Add a PodDisruptionBudget
  unsafe: A drain then waits until the other replicas are ready.
  edits:
    - add: document
      cel: |
        {
          'apiVersion': 'policy/v1',
          'kind': 'PodDisruptionBudget',
          'metadata': {'name': self.metadata.name, ?'namespace': self.metadata.?namespace},
          'spec': {'maxUnavailable': 1, 'selector': self.spec.selector}
        }
tests:
  - name: two replicas and no budget
    invalid: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}}
    fixed: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: web
      spec:
        maxUnavailable: 1
        selector:
          matchLabels:
            app: web
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}}
  - name: a budget in another folder
    valid:
      web/deployment.yaml: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          template: {metadata: {labels: {app: web, tier: front}}}
      budgets/web.yaml: |
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
