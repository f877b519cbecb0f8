import { lineEnd, lineStart, type Range } from "../model/text.js";

export const ANNOTATION = "kubemend/ignore";

/** A `kubemend-ignore` comment or `kubemend/ignore` annotation, as it stands in the text. */
export interface Directive extends Range {
  readonly form: "comment" | "annotation";
  readonly ids: readonly (Range & { readonly id: string })[];
}

const OPENER =
  /(?:(?<=^|\s)#+|\{#-?|\{\{-?\s*\/\*)[ \t]*kubemend-ignore(?![\w-])|kubemend\/ignore["']?[ \t]*:[ \t]*["']?/gm;
const ID_LIST = /^[ \t]*([\w./-]+(?:[ \t]*,[ \t]*[\w./-]+)*)/;

/** The rule ids in `RULE[,RULE]: reason`. */
export function idsIn(text: string): string[] {
  return ID_LIST.exec(text)?.[1]?.split(/[ \t]*,[ \t]*/) ?? [];
}

export function directivesIn(text: string): Directive[] {
  if (!text.includes("kubemend")) return [];
  return [...text.matchAll(OPENER)].flatMap((match): Directive[] => {
    const form = match[0].includes("kubemend-ignore") ? "comment" : "annotation";
    if (isInBlockScalar(text, match.index) || !isCode(text, match.index, form)) return [];
    const end = lineEnd(text, match.index);
    let at = match.index + match[0].length;
    const ids = idsIn(text.slice(at, end)).map((id) => {
      const start = text.indexOf(id, at);
      at = start + id.length;
      return { id, start, end: at };
    });
    return [{ form, start: match.index, end, ids }];
  });
}

/** A comment must not be inside a quoted string, nor an annotation inside a comment. */
function isCode(text: string, offset: number, form: Directive["form"]): boolean {
  const before = text.slice(Math.max(lineStart(text, offset), offset - 1000), offset);
  const unquoted = before.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, "");
  return form === "comment" ? !/(^|[\s[{,])["']/.test(unquoted) : /(^|[{,])\s*["']?$/.test(unquoted);
}

function isInBlockScalar(text: string, offset: number): boolean {
  let start = lineStart(text, offset);
  let indent = indentOf(text.slice(start, lineEnd(text, start)));
  while (start > 0 && indent > 0) {
    start = lineStart(text, start - 1);
    const line = text.slice(start, lineEnd(text, start));
    if (line.trim() === "" || indentOf(line) >= indent) continue;
    const header = /^(\s*(?:- +)*)(\S.*:\s+)?[|>][-+\d]{0,2}\s*(#.*)?$/.exec(line);
    // In `- key: |`, the content is what lies right of the key, not of the dash.
    if (header && (!header[2] || indent > (header[1]?.length ?? 0))) return true;
    indent = indentOf(line);
  }
  return false;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
