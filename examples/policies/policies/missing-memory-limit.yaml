version: 1
id: missing-memory-limit
severity: error
message: Every container needs a memory limit in Mi or Gi.
for: containers
assert:
  schema:
    required: [resources]
    properties:
      resources:
        required: [limits]
        properties:
          limits:
            required: [memory]
            properties:
              memory: { type: string, pattern: "^[0-9]+[MG]i$" }
noFix: Measure what the container uses, and set resources.limits.memory above that.
tests:
  - name: a limit in thousandths of a byte
    invalid: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - {name: web, image: nginx, resources: {limits: {memory: 512m}}}
  - name: a limit in Mi
    valid: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - {name: web, image: nginx, resources: {limits: {memory: 512Mi}}}
