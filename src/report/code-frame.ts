import type { Diagnosis } from "../engine/diagnosis.js";
import type { Analysis } from "../engine/linter.js";
import type { SourceFile } from "../files/source-file.js";
import { memoize } from "../support/lazy.js";
import { printable } from "./printable.js";
import { feedsSecret } from "./secrets.js";

const MAX_WIDTH = 140;
const CONTEXT_BEFORE = 60;
const HIDDEN = "(hidden: part of a Secret)";

interface Frame {
  readonly code: string;
  /** Where the underline starts in `code`, and its length. */
  readonly indent: number;
  readonly width: number;
}

/** The source line of a finding. It is one line, since its neighbours could be another document's Secret. */
export function frameOf({ place, secret }: Pick<Diagnosis, "place" | "secret">, analysis: Analysis): Frame {
  const { text } = place.file;
  const { start: first, end: last } = place.file.lineAt(place.start);
  const line = text.slice(first, last);
  if (secret || linesWithSecrets(place.file).has(first) || feedsSecret(line, analysis))
    return secretFrame(line.slice(0, MAX_WIDTH));

  const from = place.start - first > MAX_WIDTH - 20 ? place.start - CONTEXT_BEFORE : first;
  const to = Math.min(last, from + MAX_WIDTH);
  const show = (start: number, end: number): string => printable(text.slice(start, end).replaceAll("\t", " "));
  const before = (from > first ? "…" : "") + show(from, place.start);
  return {
    code: `${from > first ? "…" : ""}${show(from, to)}${to < last ? "…" : ""}`.trimEnd(),
    indent: [...before].length,
    width: Math.max([...show(place.start, Math.min(place.end, to))].length, 1),
  };
}

const INLINE_SECRET = /\bkind["']?[ \t]*:[ \t]*["']?Secret["']?[ \t]*[,}]/g;

/** By their starts. A List in minified JSON has all its objects on one line. */
const linesWithSecrets = memoize(
  (file: SourceFile) => new Set(Array.from(file.text.matchAll(INLINE_SECRET), ({ index }) => file.lineAt(index).start)),
);

/** Only a plain key is shown, and only where a blank after its colon proves that it is one. */
function secretFrame(line: string): Frame {
  const [, indent = "", key] = /^(\s*)(?:((?:- )?[\w.-]+:)(?:\s|$))?/.exec(line) ?? [];
  const blanks = " ".repeat(indent.length);
  const isWholeLine = key !== undefined && line.trim() === key;
  const code = isWholeLine ? key : [key, HIDDEN].filter(Boolean).join(" ");
  return { code: blanks + code, indent: blanks.length, width: code.length };
}
