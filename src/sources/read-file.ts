import type { SourceFile } from "../files/source-file.js";
import type { TemplatePaths } from "../kube/pod-template.js";
import { Resource } from "../kube/resource.js";
import { dialectOf, guessDialect, readTemplate } from "../template/index.js";
import type { PlacedDocument, YamlDocument } from "../yaml/document.js";
import { readYaml } from "../yaml/read.js";
import type { Fragment } from "./fragments.js";
import { isManifest, looksLikeManifest, mayHoldManifest } from "./manifest-shape.js";
import { objectsIn } from "./objects.js";
import { emptyReading, type Reading } from "./reading.js";
import { SourceDocument } from "./source-document.js";
import { type Setting, TextOrigin } from "./text-origin.js";

interface ReadOptions extends Omit<Setting, "variantOf"> {
  readonly templatePaths: TemplatePaths;
  /** Config or a chart says that the file is a template, whatever its name. */
  readonly template?: boolean;
  readonly fragment?: Fragment;
}

const UNDECLARED_TEMPLATE =
  "it holds template expressions, so only its literal parts were checked; list it under `templates` in config if that is right";

/** Reads a plain file or a raw template. YAML that is not Kubernetes' gives an empty reading. */
export function readFile(file: SourceFile, options: ReadOptions): Reading {
  const reading = emptyReading();
  if (!mayHoldManifest(file.text)) return reading;
  const namedDialect = dialectOf(file.path, "");
  const dialect = dialectOf(file.path, file.text) ?? (options.template ? guessDialect(file.text) : undefined);
  const placed: (PlacedDocument & { variantOf?: object })[] = dialect
    ? readTemplate(file.text, dialect)
    : readYaml(file.text);
  if (!placed.some(({ document }) => concernsKubernetes(document))) return reading;
  const { fragment } = options;
  if (fragment) reading.unchecked.push({ file: file.path, reason: fragment.reason });
  if (fragment && !fragment.readable) return { ...reading, unreadable: [file.text] };
  if (dialect && !namedDialect && !options.template) {
    reading.unchecked.push({ file: file.path, reason: UNDECLARED_TEMPLATE });
  }

  for (const { offset, document: yaml, variantOf } of placed) {
    const document = new SourceDocument(file, offset, yaml);
    if (yaml.error) {
      recordError(reading, document, yaml.error);
    } else if (isManifest(yaml.value)) {
      reading.documents.push(document);
      const setting = variantOf ? { ...options, variantOf } : options;
      for (const { value, path, implied } of objectsIn(yaml.value)) {
        const origin = new TextOrigin(document, path, setting);
        reading.resources.push(new Resource(value, origin, options.templatePaths, implied));
      }
    } else if (!dialect) {
      reading.documents.push(document);
    }
  }
  return reading;
}

function concernsKubernetes({ value, error, text }: YamlDocument): boolean {
  // Past a limit its keys may lie anywhere, and a refusal must not be lost.
  if (error) return looksLikeManifest(text) || (error.kind === "limit" && /\bapiVersion["']?\s*:/.test(text));
  // kubectl refuses a bare list of objects, and its author would want to know.
  return Array.isArray(value) ? value.length > 0 && value.every(isManifest) : isManifest(value);
}

function recordError(reading: Reading, document: SourceDocument, error: NonNullable<YamlDocument["error"]>): void {
  const { file, offset, yaml } = document;
  const where = { file: file.path, line: file.position(offset + error.offset).line };
  reading.unreadable.push(yaml.text);
  if (error.kind === "limit") reading.failures.push({ ...where, message: error.reason });
  else if (!yaml.template) reading.documents.push(document);
  else
    reading.unchecked.push({ ...where, reason: `a branch of this template cannot be read as YAML (${error.reason})` });
}
