import type { SourceFile } from "../../files/source-file.js";
import { Resource } from "../../kube/resource.js";
import { isManifest } from "../../sources/manifest-shape.js";
import { readFile } from "../../sources/read-file.js";
import { emptyReading, mergeReadings, type Reading } from "../../sources/reading.js";
import type { SourceDocument } from "../../sources/source-document.js";
import { TextOrigin } from "../../sources/text-origin.js";
import { dialectOf } from "../../template/index.js";
import { blurred } from "./blur.js";
import type { Lineage } from "./lineage.js";
import type { Job } from "./root.js";
import { documentsIn } from "./spot.js";
import type { Tree } from "./tree.js";

/** An object of a tree that was not built. As in a template, its collections may hold more than they show. */
class UnbuiltOrigin extends TextOrigin {
  override readonly via = "template";
}

/** The documents of a tree that the text rules are to see. */
export function sourceDocuments(tree: Tree): SourceDocument[] {
  // It is a list, which as a manifest would be a fault.
  const isJsonPatch = ({ file, yaml }: SourceDocument) =>
    tree.files.get(file.path) === "patch" && Array.isArray(yaml.value);
  return tree
    .sourceFiles()
    .filter((file) => !isTemplate(file))
    .flatMap(documentsIn)
    .filter((document) => document.yaml.error?.kind !== "limit" && !isJsonPatch(document));
}

/** Reads a tree that cannot be built from its files alone. */
export function readUnbuilt(tree: Tree, lineages: readonly Lineage[], job: Job): Reading {
  const { templatePaths } = job.project.config;
  const setting = { scope: job.scope, release: job.label };
  const reading = { ...emptyReading(), documents: sourceDocuments(tree) };
  const templates = tree.sourceFiles().filter(isTemplate);
  reading.unreadable.push(...reading.documents.flatMap(({ yaml }) => (yaml.error ? [yaml.text] : [])));

  for (const lineage of lineages) {
    const { type, at } = lineage.steps[0];
    if (type !== "declaration" || !isManifest(at.value) || templates.includes(at.document.file)) continue;
    const origin = new UnbuiltOrigin(at.document, at.path, setting);
    reading.resources.push(new Resource(blurred(at.value, lineage), origin, templatePaths));
  }
  // Rules learn from a kustomization which names its generators make.
  for (const { top } of tree.kustomizations.values()) {
    if (!top || !isManifest(top.value)) continue;
    reading.resources.push(new Resource(top.value, new UnbuiltOrigin(top.document, [], setting), templatePaths));
  }
  // Steps cannot be matched with a template's objects, so these are read as fragments.
  const raw = templates.map((file) => readFile(file, { ...setting, templatePaths, template: true, partial: true }));
  return mergeReadings([reading, ...raw]);
}

function isTemplate({ path, text }: SourceFile): boolean {
  return dialectOf(path, text) !== undefined;
}
