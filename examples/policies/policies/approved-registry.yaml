version: 1
id: approved-registry
severity: error
message: Images must come from registry.example.com.
match: { kinds: [Deployment, DaemonSet] }
for: containers
assert:
  cel: self.image.startsWith('registry.example.com/')
fix:
  title: Pull through the mirror
  unsafe: The mirror must hold this image.
  edits:
    - { set: [image], cel: "'registry.example.com/' + self.image" }
tests:
  - name: an image from Docker Hub
    invalid: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
              - name: web
                image: nginx:1.27 # pinned
    fixed: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
              - name: web
                image: registry.example.com/nginx:1.27 # pinned
  - name: an image that a template supplies
    valid:
      web.yaml.j2: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          template:
            spec:
              containers:
                - name: web
                  image: {{ image }}
