import type { Outcome } from "./outcome.js";
import { formatText } from "./text.js";

type Formatter = (outcome: Outcome, colour: boolean) => string | Promise<string>;

export const FORMATS = {
  text: formatText,
  json: ({ report }) => `${JSON.stringify(report, null, 2)}\n`,
} satisfies Record<string, Formatter>;

export type Format = keyof typeof FORMATS;
