import { expect, it } from "vitest";
import rule from "../../../rules/schema/wrong-type.js";
import { lintFiles } from "../../support/lint-files.js";
import { ruleCases } from "../../support/rule-cases.js";
import { becomes, inContainer, object, pod, withoutFix } from "./manifests.js";

const env = (value) => `env:\n  - name: A\n    value: ${value}`;
const port = (value) => `ports:\n  - containerPort: ${value}`;
const mode = (value) => `volumes:\n  - name: a\n    secret:\n      defaultMode: ${value}`;
const inSpec = (from, to, fix = "safe") => becomes(pod("", from), pod("", to), fix);

ruleCases(rule, {
  valid: {
    "numbers as quantities": pod("resources: {limits: {cpu: 0.5, memory: 1024}}"),
    "nulls, which are unset": pod("args:\nworkingDir: ~"),
    "a placeholder for a number": pod(port("${PORT}")),
    "a quoted placeholder in a plain file": pod(port('"{{ port }}"')),
    "a placeholder for a list": pod("args: ${ARGS}"),
    "a template expression": { files: { "a.yaml.j2": pod(`${port("{{ port }}")}\nargs: {{ args }}`) } },
  },
  invalid: {
    "a word that is a boolean": inContainer(env("yes"), env('"yes"'), "safe", { message: "read as a boolean" }),
    "an octal number, as written": inContainer(env("0755"), env('"0755"')),
    "a version that would lose its zero": inContainer(env("1.10"), env('"1.10"')),
    "a quoted number": inContainer(port('"8080"'), port("8080")),
    "a quoted boolean": inContainer('tty: "true"', "tty: true"),
    "a name for a number": withoutFix(pod(port("http"))),
    "a duration for seconds": inSpec("activeDeadlineSeconds: 5m", "activeDeadlineSeconds: 300"),
    "a fraction": inSpec("activeDeadlineSeconds: 1.5", "activeDeadlineSeconds: 2", "unsafe"),
    "a quoted octal mode": inSpec(mode('"0440"'), mode("0440")),
    "a scalar for a list": inContainer("command: nginx", "command:\n  - nginx"),
    "a command line": inContainer("command: sleep 1h", "command:\n  - sleep\n  - 1h", "unsafe"),
    "a shell's script": inContainer("command: [sh, -c]\nargs: echo a b", "command: [sh, -c]\nargs:\n  - echo a b"),
    "a shell command": withoutFix(pod('command: sh -c "echo $HOME"')),
    "a map for a list": inContainer("ports:\n  containerPort: 80 # http", "ports:\n  - containerPort: 80 # http"),
    "variables as a map": inContainer("env:\n  A: b", env("b")),
    "a variable as in Compose": inContainer("env:\n  - A=b", env("b")),
    "a bare port": inContainer("ports:\n  - 80", port("80")),
    "a bare reference": inSpec("imagePullSecrets:\n  - registry", "imagePullSecrets:\n  - name: registry"),
    "a list for a map": inSpec("nodeSelector:\n  - disk: ssd\n  - zone: a", "nodeSelector:\n  disk: ssd\n  zone: a"),
    "the wrong kind of empty": inContainer("resources: []", "resources: {}"),
    "an argument with a colon": inContainer("args:\n  - Host: example.com", 'args:\n  - "Host: example.com"', "unsafe"),
    "a quoted template expression for a number": becomes(
      { "a.yaml.j2": pod(port('"{{ port | int }}"')) },
      { "a.yaml.j2": pod(port("{{ port | int }}")) },
    ),
  },
});

it("keeps a Secret's value out of the report", async () => {
  const { report } = await lintFiles({ "a.yaml": object("v1", "Secret", "stringData:\n  pin: 918273") });
  expect(report.findings.map((finding) => finding.rule)).toEqual(["wrong-type"]);
  expect(JSON.stringify(report.findings)).not.toContain("918273");
});
