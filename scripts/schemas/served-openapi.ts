import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { Value } from "../../src/model/value.js";
import { packageFile } from "../../src/package-file.js";

export interface OpenApiSchema {
  readonly type?: string;
  readonly format?: string;
  readonly default?: Value;
  readonly $ref?: string;
  readonly allOf?: readonly OpenApiSchema[];
  readonly enum?: readonly string[];
  readonly required?: readonly string[];
  readonly items?: OpenApiSchema;
  readonly properties?: Readonly<Record<string, OpenApiSchema>>;
  readonly additionalProperties?: OpenApiSchema;
  readonly "x-kubernetes-group-version-kind"?: readonly { group: string; version: string; kind: string }[];
}

export type OpenApiSchemas = Readonly<Record<string, OpenApiSchema>>;

const EVERYTHING_ON = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

/** The schemas that the server under `prefix` serves. They are kept there, since a server takes a while to start. */
export function servedSchemas(prefix: string): OpenApiSchemas {
  const kept = join(prefix, "served-schemas.json");
  if (!existsSync(kept)) writeFileSync(kept, JSON.stringify(askServer(prefix)));
  return JSON.parse(readFileSync(kept, "utf8"));
}

function askServer(prefix: string): OpenApiSchemas {
  const folder = mkdtempSync(join(tmpdir(), "kubemend-openapi-"));
  const env = { ...process.env, PATH: `${join(prefix, "bin")}${delimiter}${process.env.PATH}` };
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { env, encoding: "utf8", maxBuffer: 1 << 28 });
  const get = (path: string) =>
    JSON.parse(run("kubectl", "--kubeconfig", join(folder, "kubeconfig"), "get", "--raw", path));
  const controlPlane = packageFile("scripts/control-plane");

  run(controlPlane, "up", folder, ...EVERYTHING_ON);
  try {
    const groupVersions = Object.keys(get("/openapi/v3").paths).filter((path) => /^apis?\/(.+\/)?v\d/.test(path));
    return Object.assign({}, ...groupVersions.map((path) => get(`/openapi/v3/${path}`).components.schemas));
  } finally {
    run(controlPlane, "down", folder);
    rmSync(folder, { recursive: true });
  }
}
