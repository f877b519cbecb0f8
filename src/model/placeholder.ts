import { HOLE } from "./value.js";

const PLACEHOLDER = new RegExp(
  [
    /\$\{[^{}]{1,200}\}|\$\([^()]{1,200}\)|\$[A-Z_][A-Z0-9_]+/,
    /\{\{.{0,500}?\}\}/,
    /(?<![A-Za-z0-9_])_{1,2}[A-Za-z][\w-]{0,100}_(?![A-Za-z0-9_])|__[A-Z][A-Z0-9_]{0,100}__/,
    /<[A-Za-z][^<>\n]{0,100}>/,
    /^ENC\[[A-Z0-9_]+,data:.*\]$/,
  ]
    .map((form) => form.source)
    .join("|"),
  "g",
);
const PLACEHOLDER_START = /[${_<[]/;

/** Whether the text holds something that a deploy script replaces: `${VAR}`, `__NAME__`, `<name>`, a SOPS value. */
export function hasPlaceholder(text: string): boolean {
  return PLACEHOLDER_START.test(text) && text.search(PLACEHOLDER) >= 0;
}

export function maskPlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, HOLE);
}
