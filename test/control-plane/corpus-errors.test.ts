import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { lint } from "../../src/index.js";
import { CONTROL_PLANE } from "../support/control-plane.js";
import { CORPUS, describeWith } from "../support/requirements.js";
import { useServer, VERDICT_RULES } from "./verdicts.js";

const REAL = join(CORPUS, "real");
/** The server stores such a pod, but no kubelet can mount its volume. */
const RULES = VERDICT_RULES.filter((id) => id !== "removed-volume-type");

const objectsIn = (text) => parseAllDocuments(text, { uniqueKeys: false }).map((document) => document.toJS());

/** The file's objects as its project would apply them: through Helm or Kustomize, if it belongs to either. */
function submitted(path) {
  const chart = path.split("/templates/")[0];
  const output = (program, ...args) => spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
  if (existsSync(join(chart, "Chart.yaml"))) return objectsIn(output("helm", "template", chart));
  if (existsSync(join(dirname(path), "kustomization.yaml")))
    return objectsIn(output("kustomize", "build", dirname(path)));
  return objectsIn(readFileSync(path, "utf8"));
}

function definitionsOf({ kind, apiVersion }, project) {
  return readdirSync(project, { recursive: true })
    .filter((name) => /\.ya?ml$/.test(name) && !name.includes("templates/"))
    .map((name) => readFileSync(join(project, name), "utf8"))
    .filter((text) => text.includes("kind: CustomResourceDefinition") && text.includes(`kind: ${kind}\n`))
    .flatMap(objectsIn)
    .filter((crd) => crd?.spec?.names?.kind === kind && apiVersion.startsWith(`${crd.spec.group}/`));
}

/** What the server's refusal must mention to be about the same fault. Its base64 errors name no field. */
function signOf({ rule, path, message }) {
  if (rule === "removed-api") return "is not served";
  return message.includes("base64") ? "base64" : path.findLast((step) => typeof step === "string");
}

describeWith([...CONTROL_PLANE, "helm", "kustomize", "corpus"], "errors on real projects", () => {
  const server = useServer();

  it("are confirmed by the server", async ({ annotate }) => {
    const [confirmed, unconfirmed] = [[], []];
    for (const project of readdirSync(REAL).map((name) => join(REAL, name))) {
      const { findings } = await lint({
        cwd: project,
        root: project,
        kubernetesVersion: server.config.kubernetesVersion,
      });
      for (const finding of findings.filter(({ rule, severity }) => severity === "error" && RULES.includes(rule))) {
        const { file, resource } = finding;
        const isIt = (object) => object?.kind === resource.kind && object.metadata.name === resource.name;
        const object = submitted(join(project, file)).find(isIt);
        for (const crd of definitionsOf(resource, project).slice(0, 1)) server.install(crd);
        const { refusal } = object ? await server.ofObject({ ...object, metadata: { name: resource.name } }) : {};
        (refusal?.includes(signOf(finding)) ? confirmed : unconfirmed).push(file);
      }
    }
    await annotate(`${confirmed.length} confirmed`);
    expect(confirmed).not.toEqual([]);
    expect(unconfirmed).toEqual([]);
  });
});
