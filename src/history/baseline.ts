import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readCheckedYaml } from "../config/checked-yaml.js";
import { FileStore } from "../files/file-store.js";
import { relativePath } from "../files/paths.js";
import { SourceFile } from "../files/source-file.js";
import { replaceFile } from "../files/write-file.js";
import { compareText } from "../support/collections.js";
import { messageOf, UsageError } from "../support/errors.js";
import type { Fingerprint } from "./fingerprint.js";

export function readBaseline(path: string, cwd: string): Fingerprint[] {
  if (!existsSync(path)) {
    throw new UsageError(`the baseline ${relativePath(cwd, path)} does not exist; --update-baseline creates it`);
  }
  const { value } = readCheckedYaml<{ findings: Fingerprint[] }>(path, "schemas/baseline.schema.json", cwd);
  return value.findings.map((entry) => ({ ...entry, file: resolve(dirname(path), entry.file) }));
}

/** JSON with one sorted line for each finding, so that a diff shows just what came and went. */
export function writeBaseline(path: string, fingerprints: readonly Fingerprint[]): void {
  const lines = fingerprints
    .map(({ file, rule, release, object, field, severity }) =>
      JSON.stringify({ file: relativePath(dirname(path), file), rule, release, object, field, severity }),
    )
    .sort(compareText);
  const findings = lines.length > 0 ? `[\n    ${lines.join(",\n    ")}\n  ]` : "[]";
  const text = `{\n  "version": 1,\n  "findings": ${findings}\n}\n`;
  const before = new FileStore().tryRead(path);
  try {
    replaceFile(new SourceFile(path, text), before?.roundTrips ? before : undefined);
  } catch (error) {
    throw new UsageError(`the baseline was not written: ${messageOf(error)}`);
  }
}
