import { sameValue, type Value, valueAt } from "../model/value.js";
import { memoize } from "../support/lazy.js";
import { readDocument } from "../yaml/read.js";
import { SourceDocument } from "./source-document.js";

/** Below this, positions for the whole List are cheap enough. */
const MIN_ITEMS = 100;

/**
 * An item of a large List as a document of its own, and the item's path in it. Positions for a whole cluster dump
 * take many times its size in memory, and each fix would parse all of it again.
 */
export function isolateItem(
  list: SourceDocument,
  index: number,
): { document: SourceDocument; path: number[] } | undefined {
  const layout = itemLayout(list);
  const start = layout?.starts[index];
  if (!layout || start === undefined) return undefined;
  const { text, value } = list.yaml;
  layout.end.lastIndex = text.indexOf("\n", start) + 1;
  const closing = layout.end.exec(text);
  const end = closing ? closing.index + (layout.json ? closing[0].length : 0) : text.length;

  const yaml = readDocument(text.slice(start, end));
  const path = layout.json ? [] : [0];
  if (!sameValue(valueAt(yaml.value, path), valueAt(value, ["items", index]))) return undefined;
  return { document: new SourceDocument(list.file, list.offset + start, yaml), path };
}

interface ItemLayout {
  readonly json: boolean;
  readonly starts: readonly number[];
  /** Finds the line that closes an item, or in YAML the first one after it. */
  readonly end: RegExp;
}

const itemLayout = memoize(({ yaml }: SourceDocument): ItemLayout | undefined => {
  const items: Value | undefined = valueAt(yaml.value, ["items"]);
  if (yaml.template || !Array.isArray(items) || items.length < MIN_ITEMS) return undefined;
  // An alias in one item may stand for text in another.
  if (/(^|[:-]) +&[\w-]+\s/m.test(yaml.text)) return undefined;
  const opening = /^(?:items:|\s*"items": \[)\r?\n([ \t]*)([-{])/m.exec(yaml.text);
  if (!opening) return undefined;
  const [, indent = "", marker] = opening;
  const json = marker === "{";
  const itemStart = new RegExp(json ? `^${indent}\\{` : `^${indent}-\\s`, "gm");
  const starts = Array.from(yaml.text.matchAll(itemStart), (match) => match.index);
  const end = new RegExp(json ? `^${indent}\\}` : `^ {0,${indent.length}}[^\\s#]`, "gm");
  return starts.length === items.length ? { json, starts, end } : undefined;
});
