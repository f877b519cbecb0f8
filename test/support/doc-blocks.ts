import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./requirements.js";

/** The fenced blocks of a page: `files` are those with a `title="name"`, and `sessions` the `console` ones. */
export function docBlocks(page) {
  const blocks = [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w+)(?: title="(.*)")?\n([\s\S]*?)^```/gm)];
  return {
    files: Object.fromEntries(blocks.filter(([, , title]) => title).map(([, , title, text]) => [title, text])),
    sessions: blocks.filter(([, language]) => language === "console").map(([, , , text]) => text),
  };
}
