import { formatJson } from "./json.js";
import type { Outcome } from "./outcome.js";
import { formatText } from "./text.js";

type Formatter = (outcome: Outcome, colour: boolean) => string | Promise<string>;

export const FORMATS = {
  text: formatText,
  json: ({ report }) => formatJson(report),
  sarif: async (outcome) => (await import("./sarif.js")).formatSarif(outcome),
  github: async (outcome) => (await import("./github.js")).formatGitHub(outcome),
  gitlab: async (outcome) => (await import("./gitlab.js")).formatGitLab(outcome),
  junit: async (outcome) => (await import("./junit.js")).formatJUnit(outcome),
  markdown: async (outcome) => (await import("./markdown.js")).formatMarkdown(outcome),
} satisfies Record<string, Formatter>;

export type Format = keyof typeof FORMATS;
