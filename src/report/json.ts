import { unicodeEscape } from "./printable.js";

// What `JSON.stringify` leaves as it is, although a terminal or GitHub's runner would act on it.
const ACTIVE_IN_A_LOG = /[\u007F-\u009F\u2028\u2029\u202A-\u202E\u2066-\u2069]|#(?=#\[)/g;

/** JSON that parses to the same value, and is safe to print in a terminal or a CI log. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(ACTIVE_IN_A_LOG, unicodeEscape)}\n`;
}
