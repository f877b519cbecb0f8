const indented = (text, depth) => text.replace(/^/gm, " ".repeat(depth));

/** A Pod whose container has these further lines, and whose spec has those after its containers. */
export function pod(container = "", spec = "") {
  const lines = [container && indented(container, 6), spec && indented(spec, 2)].filter(Boolean);
  return `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx
${lines.map((line) => `${line}\n`).join("")}`;
}

/** An object with a name, and these lines at its top level. */
export function object(apiVersion, kind, body = "") {
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: web\n${body && `${body}\n`}`;
}

/** A case with one finding, whose fix turns `files` into `fixed`. */
export function becomes(files, fixed, fix = "safe", finding = {}) {
  return { files, findings: [{ fix, ...finding }], fixed };
}

export function inContainer(from, to, ...rest) {
  return becomes(pod(from), pod(to), ...rest);
}

export function withoutFix(files, finding = {}) {
  return { files, findings: [{ fix: "none", ...finding }] };
}
