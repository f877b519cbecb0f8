import rule from "../../../rules/deprecation/removed-volume-type.js";
import { ruleCases } from "../../support/rule-cases.js";

const pod = (volume, mounted = "data") => `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      volumeMounts:
        - name: ${mounted}
          mountPath: /data
  volumes:
    - name: cache
      emptyDir: {}
${volume ? `    - name: data\n      ${volume}: {}\n` : ""}`;
const storageClass = (provisioner) =>
  `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nprovisioner: ${provisioner}\n`;
const withGate = (GitRepoVolumeDriver) => ({ kubernetesVersion: "1.34", featureGates: { GitRepoVolumeDriver } });

ruleCases(rule, {
  valid: {
    "a plugin in its last release": { files: pod("rbd"), config: { kubernetesVersion: "1.30" } },
    "a cloud volume that goes to a CSI driver": pod("awsElasticBlockStore"),
    "a class of a CSI driver": storageClass("rbd.csi.ceph.com"),
    "gitRepo with its gate on": { files: pod("gitRepo"), config: withGate(true) },
  },
  invalid: {
    "a mounted volume": {
      files: pod("glusterfs"),
      findings: [{ path: "spec.volumes[1].glusterfs", severity: "error", fix: "none" }],
    },
    "a volume whose mount is unknown": { files: pod("rbd", "${VOLUME}"), findings: [{ fix: "none" }] },
    "an unused volume": {
      files: pod("cephfs", "cache"),
      findings: [{ severity: "warning", fix: "unsafe" }],
      fixed: pod(undefined, "cache"),
    },
    "a PersistentVolume": {
      files: "apiVersion: v1\nkind: PersistentVolume\nspec:\n  rbd: {}\n",
      findings: [{ path: "spec.rbd" }],
    },
    "a StorageClass": { files: storageClass("kubernetes.io/glusterfs"), findings: [{ path: "provisioner" }] },
    "gitRepo where the gate is not declared": {
      files: pod("gitRepo"),
      config: { kubernetesVersion: "1.34" },
      findings: [{ severity: "info" }],
    },
    "gitRepo with its gate off": { files: pod("gitRepo"), config: withGate(false), findings: [{ severity: "error" }] },
  },
});
