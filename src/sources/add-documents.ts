import { writeDocument } from "../editor/index.js";
import { Declined } from "../model/edit.js";
import { lineEnding, lineStart } from "../model/text.js";
import { type Path, sameValue, type Value, type ValueMap, valueAt } from "../model/value.js";
import { readYaml } from "../yaml/read.js";
import type { Draft } from "./draft.js";
import type { SourceDocument } from "./source-document.js";

const LICENCE = /^\s*#\s*(Copyright|Licensed under|SPDX-)/im;

/** Puts new objects ahead of the one at `objectPath` in a document. */
export function addDocuments(draft: Draft, document: SourceDocument, objectPath: Path, values: ValueMap[]): void {
  const eol = lineEnding(document.file.text);
  const texts = values.map((value) => writeDocument(value, document.yaml, eol).trimEnd());
  const readBack = texts.map((text) => readYaml(text)[0]?.document.value);
  if (!sameValue(readBack as Value[], values)) throw new Declined("The new document does not read back as written.");

  const isJsonFile = document.file.path.endsWith(".json") && document.file.text.trim() === document.yaml.text.trim();
  draft.rewrite(document, ({ text }) => {
    if (isJsonFile) return asJsonList(document, objectPath, texts.map((item) => `${item},${eol}`).join(""), eol);
    const at = startWithComments(text, document.tree()?.propertiesStart ?? document.tree()?.start ?? 0);
    return text.slice(0, at) + texts.map((added) => `${added}${eol}---${eol}`).join("") + text.slice(at);
  });
}

/** Comments right above an object are about it, while a licence, or a header that a blank line sets apart, stays on top. */
function startWithComments(text: string, contentStart: number): number {
  let at = lineStart(text, contentStart);
  while (at > 0 && /^\s*#/.test(text.slice(lineStart(text, at - 1), at))) at = lineStart(text, at - 1);
  return LICENCE.test(text.slice(at, contentStart)) ? lineStart(text, contentStart) : at;
}

/** A JSON file holds one value, so several objects have to be a List. */
function asJsonList(document: SourceDocument, objectPath: Path, items: string, eol: string): string {
  const { text, value } = document.yaml;
  const { start } = document.rangeOf(objectPath, "value");
  const content = text.trimEnd();
  const edited =
    objectPath.length > 0
      ? text.slice(0, start) + items + text.slice(start)
      : `{"apiVersion": "v1", "kind": "List", "items": [${eol}${items}${content}${eol}]}${text.slice(content.length)}`;
  const listPath = objectPath.length > 0 ? objectPath.slice(0, -1) : ["items"];
  const list = valueAt(document.yaml.reread(edited).value, listPath);
  if (!Array.isArray(list) || !list.some((item) => sameValue(item, valueAt(value, objectPath)))) {
    throw new Declined("This JSON file cannot be turned into a List; add the objects in a file of their own.");
  }
  return edited;
}
