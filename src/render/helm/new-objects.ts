import { join } from "node:path";
import { writeDocument } from "../../editor/index.js";
import type { Edit } from "../../model/edit.js";
import { type ValueMap, valueAt } from "../../model/value.js";
import type { Draft } from "../../sources/draft.js";

export function objectsAddedBy(edits: readonly Edit[]): ValueMap[] {
  return edits.flatMap((edit) => (edit.op === "addDocument" ? [edit.value] : []));
}

/** Gives each object a file of its own. Helm installs those under `crds` before anything that may need them. */
export function addToChart(folder: string, objects: readonly ValueMap[], draft: Draft, eol: string): void {
  for (const object of objects) {
    const isCrd = object.kind === "CustomResourceDefinition";
    const words = [...(isCrd ? [] : [object.kind]), valueAt(object, ["metadata", "name"])];
    const name = words
      .join("-")
      .toLowerCase()
      .replace(/[^a-z\d.-]/g, "-");
    draft.create(join(folder, isCrd ? "crds" : "templates", `${name}.yaml`), writeDocument(object, undefined, eol));
  }
}
