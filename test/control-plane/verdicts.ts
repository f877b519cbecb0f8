import { afterAll, beforeAll } from "vitest";
import { RULE_FAMILIES } from "../../rules/registry.js";
import { startControlPlane } from "../support/control-plane.js";

/** The rules whose errors claim that the server refuses an object. The others say what happens once it is stored. */
export const VERDICT_RULES = [
  ...[
    ...RULE_FAMILIES.YAML,
    ...RULE_FAMILIES.Schemas,
    ...RULE_FAMILIES["What the API server refuses"],
    ...RULE_FAMILIES["API versions"],
  ].map(({ id }) => id),
  "invalid-taint",
];

/** Refusals that depend on what else the cluster holds, on how its addresses are set up, or on time. */
const CLUSTER_STATE =
  /Timeout: request|" not found|no PriorityClass with name|already (exists|allocated)|failed to allocate|not configured on this cluster/;

/** A control plane for the enclosing suite: the questions of `judge`, and the `config` that describes it. */
export function useServer() {
  const server = {};
  beforeAll(async () => {
    const plane = startControlPlane("--service-cluster-ip-range=10.96.0.0/24");
    Object.assign(server, judge(plane), { stop: plane.stop });
    const { body } = await plane.api("GET", "/version");
    const facts = { nodePortRange: "30000-32767", featureGates: { HPAScaleToZero: false } };
    server.config = { kubernetesVersion: `${body.major}.${body.minor}`, ...facts };
  });
  afterAll(() => server.stop?.());
  return server;
}

/** Asks a control plane about objects. A verdict is `{ refusal, undecided }`, where an accepted object has neither. */
function judge(plane) {
  const discovered = new Map();

  async function collectionOf({ apiVersion, kind }) {
    const base = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    if (!discovered.has(base)) discovered.set(base, plane.api("GET", base));
    const { body } = await discovered.get(base);
    const resource = body.resources?.find((candidate) => candidate.kind === kind && !candidate.name.includes("/"));
    return resource && `${base}${resource.namespaced ? "/namespaces/default" : ""}/${resource.name}`;
  }

  const verdictOf = (refusal) => (CLUSTER_STATE.test(refusal ?? "") ? { undecided: refusal } : { refusal });

  async function ofObject(object, like = object) {
    const path = await collectionOf(like);
    if (!path) return { refusal: `${like.apiVersion} ${like.kind} is not served` };
    // Only a real create allocates node ports, and so checks their range.
    const isReal = like.kind === "Service" && /nodePort/i.test(JSON.stringify(object));
    const query = `fieldValidation=Strict&timeout=5s${isReal ? "" : "&dryRun=All"}`;
    const { status, body } = await plane.api("POST", `${path}?${query}`, object).catch((error) => ({ body: error }));
    // A few objects make the server panic, and then it drops the connection.
    if (status === undefined) return { undecided: body.message };
    if (status >= 300) return verdictOf(body.message ?? String(body));
    if (isReal) await plane.api("DELETE", `${path}/${body.metadata.name}`);
    return {};
  }

  function ofText(text) {
    const { status, stderr } = plane.kubectl(["create", "--dry-run=server", "-f", "-"], text);
    return status === 0 ? {} : verdictOf(stderr);
  }

  /** The server stores some templates that it would refuse as the pod, Job or claim that is made from them. */
  async function refusesOffspring(object) {
    const { jobTemplate, template = object.template, volumeClaimTemplates = [] } = object.spec ?? {};
    const named = (kind, apiVersion, { metadata, spec }) => ({
      apiVersion,
      kind,
      metadata: { ...metadata, name: "made" },
      spec,
    });
    const children = volumeClaimTemplates.map((claim) => named("PersistentVolumeClaim", "v1", claim));
    if (jobTemplate) children.push(named("Job", "batch/v1", jobTemplate));
    if (template) {
      const { serviceAccountName, priorityClassName, runtimeClassName, ...spec } = template.spec;
      const claims = volumeClaimTemplates.map(({ metadata }) => ({ name: metadata?.name, emptyDir: {} }));
      children.push(
        named("Pod", "v1", { ...template, spec: { ...spec, volumes: [...(spec.volumes ?? []), ...claims] } }),
      );
    }
    for (const child of children) if ((await ofObject(child)).refusal || (await refusesOffspring(child))) return true;
    return false;
  }

  function install(crd) {
    plane.kubectl(["create", "-f", "-"], JSON.stringify(crd));
    plane.kubectl(["wait", "--for=condition=Established", `crd/${crd.metadata.name}`]);
  }

  return { ofObject, ofText, refusesOffspring, install };
}
