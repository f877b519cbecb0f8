import { dirname } from "node:path";
import { typeName } from "../kube/api-groups.js";
import { KNOWN_TEMPLATE_PATHS } from "../kube/pod-template.js";
import type { Path } from "../model/value.js";
import { readCheckedYaml } from "./checked-yaml.js";
import type { Config, ConfigFile } from "./config.js";

export const CONFIG_NAME = ".kubemend.yaml";

export function loadConfig(file: string, cwd = process.cwd()): Config {
  const { value, where } = readCheckedYaml<ConfigFile>(file, "schemas/config.schema.json", cwd);
  return { ...defaultConfig(dirname(file), value), where };
}

/** A config that comes from no file. */
export function defaultConfig(folder: string, settings: ConfigFile = {}): Config {
  const custom = (settings.workloads ?? []).map(({ kind, group, podTemplate }): [string, Path] => [
    typeName(kind, group),
    podTemplate,
  ]);
  return { ...settings, folder, templatePaths: new Map([...KNOWN_TEMPLATE_PATHS, ...custom]), where: () => "config" };
}
