# Both hooks run even when no file matches, since deleting one can break the others. One process sees the whole
# project anyway, so parallel batches would only repeat its work. The `--` keeps a file's name from being a flag.
- id: kubemend
  name: kubemend
  description: Find the faults in Kubernetes manifests that break a cluster.
  entry: kubemend hook
  args: [--]
  language: node
  files: (?i)\.(ya?ml|json|template|tpl|gotmpl|tmpl|j2|jinja2?)$|(^|/)Kustomization$
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: kubemend-fix
  name: kubemend --fix
  description: Mend the faults in Kubernetes manifests that break a cluster.
  entry: kubemend hook --fix
  args: [--]
  language: node
  files: (?i)\.(ya?ml|json|template|tpl|gotmpl|tmpl|j2|jinja2?)$|(^|/)Kustomization$
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
