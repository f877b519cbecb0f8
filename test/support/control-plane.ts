import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, request } from "node:https";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const CONTROL_PLANE = [
  "etcd",
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kubectl",
  "openssl",
];

const SCRIPT = resolve(import.meta.dirname, "../../scripts/control-plane");

/** A real, empty control plane on loopback. The caller must `stop` it. */
export function startControlPlane(...apiServerFlags) {
  const folder = mkdtempSync(join(tmpdir(), "kubemend-plane-"));
  execFileSync(SCRIPT, ["up", folder, ...apiServerFlags]);
  const kubeconfig = join(folder, "kubeconfig");
  const setting = (key) => new RegExp(`${key}: '(.*?)'`).exec(readFileSync(kubeconfig, "utf8"))[1];
  const [server, token] = [setting("server"), setting("token")];
  const agent = new Agent({ ca: readFileSync(setting("certificate-authority")), keepAlive: true, maxSockets: 8 });

  return {
    kubeconfig,
    /** Labels as `key=value`, taints as `key=value:Effect`. */
    addNode: (name, ...labelsAndTaints) => execFileSync(SCRIPT, ["node", folder, name, ...labelsAndTaints]),
    kubectl: (args, input) =>
      spawnSync("kubectl", ["--kubeconfig", kubeconfig, "--cache-dir", join(folder, "cache"), ...args], {
        input,
        encoding: "utf8",
        maxBuffer: 1 << 28,
      }),
    /** One REST call, far quicker than starting kubectl. Resolves to `{ status, body, warnings }`. */
    api: (method, path, body, contentType = "application/json") =>
      new Promise((done, fail) => {
        const headers = { authorization: `Bearer ${token}`, "content-type": contentType, accept: "application/json" };
        request(`${server}${path}`, { method, agent, headers }, async (response) => {
          const text = Buffer.concat(await response.toArray()).toString();
          const isJson = response.headers["content-type"]?.includes("json");
          const warnings = response.headersDistinct.warning ?? [];
          done({ status: response.statusCode, body: isJson ? JSON.parse(text) : text, warnings });
        })
          .on("error", fail)
          .end(body === undefined ? undefined : JSON.stringify(body));
      }),
    stop() {
      agent.destroy();
      execFileSync(SCRIPT, ["down", folder]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
