import type { SourceFile } from "../files/source-file.js";
import type { Resource } from "../kube/resource.js";
import { lineEnd, lineStart, nextLineStart, type Range } from "../model/text.js";
import type { Place } from "../sources/origin.js";
import { memoize } from "../support/lazy.js";
import { ANNOTATION, directivesIn, idsIn, indentOf } from "./directives.js";

export function isSuppressedByAnnotation(ruleId: string, resource: Resource): boolean {
  return [resource.at("metadata"), resource.pod?.metadata].some((metadata) => {
    const text = metadata?.at("annotations", ANNOTATION).pattern;
    return text !== undefined && idsIn(text).includes(ruleId);
  });
}

export function isSuppressedByComment(ruleId: string, { file, start }: Place): boolean {
  return commentsIn(file).some(({ ids, scope }) => ids.includes(ruleId) && scope.start <= start && start < scope.end);
}

const commentsIn = memoize(({ text }: SourceFile) =>
  directivesIn(text)
    .filter(({ form }) => form === "comment")
    .map(({ ids, start }) => ({ ids: ids.map(({ id }) => id), scope: scopeOf(text, start) })),
);

const SEPARATOR = /^---/;
/** Blank, a comment, or nothing but a template tag. */
const NO_CONTENT = /^\s*(#.*|\{[{%#].*[}%#]\}\s*)?$/;

/** A comment covers its line, or the next if it stands alone, with all nested under it; atop a document, all of that. */
function scopeOf(text: string, comment: number): Range {
  const lineAt = (start: number): string => text.slice(start, lineEnd(text, start));
  const skipWhile = (from: number, skips: (line: string) => boolean): number => {
    let at = from;
    while (at < text.length && skips(lineAt(at))) at = nextLineStart(text, at);
    return at;
  };

  const own = lineStart(text, comment);
  const target = skipWhile(own, (line) => NO_CONTENT.test(line));
  const first = lineAt(target);
  const afterFirst = nextLineStart(text, target);
  if (SEPARATOR.test(first) || (target !== own && opensDocument(text, own))) {
    return { start: own, end: skipWhile(afterFirst, (line) => !SEPARATOR.test(line)) };
  }
  const indent = indentOf(first);
  const isItem = (line: string): boolean => /^\s*-(\s|$)/.test(line);
  const isNested = (line: string): boolean =>
    NO_CONTENT.test(line) || indentOf(line) > indent || (indentOf(line) === indent && isItem(line) && !isItem(first));
  return { start: own, end: skipWhile(afterFirst, isNested) };
}

function opensDocument(text: string, line: number): boolean {
  for (let at = line; at > 0; ) {
    at = lineStart(text, at - 1);
    const previous = text.slice(at, lineEnd(text, at));
    if (!NO_CONTENT.test(previous)) return SEPARATOR.test(previous);
  }
  return true;
}
