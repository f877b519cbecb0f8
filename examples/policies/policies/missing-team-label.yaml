version: 1
id: missing-team-label
severity: warning
message: A workload must carry the team label of its namespace.
messageExpression: "'the label team must be ' + namespaceObject.metadata.labels.team + ', as on its namespace'"
why: Costs and alerts are routed by this label.
match: { kinds: [Deployment, StatefulSet, DaemonSet, CronJob] }
when: has(namespaceObject.metadata.labels) && has(namespaceObject.metadata.labels.team)
assert:
  cel: self.metadata.?labels.?team.orValue('') == namespaceObject.metadata.labels.team
fix:
  title: Copy the label from the namespace
  edits:
    - { set: [metadata, labels, team], cel: namespaceObject.metadata.labels.team }
tests:
  - name: a workload without the label
    invalid:
      web.yaml: |
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
          namespace: shop
      namespace.yaml: |
        apiVersion: v1
        kind: Namespace
        metadata: {name: shop, labels: {team: payments}}
    fixed: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
        labels:
          team: payments
  - name: a namespace without a team
    valid: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
