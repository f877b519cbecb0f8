import { endOfCode, endOfPlain, type Tag, type TagAction } from "./tag.js";

const COMMENT_START = /\{\{(?:-\s)?\s{0,80}\/\*/y;
const KEYWORD = /^(?:else\s+(?:if|with)|if|with|range|else|end|define|block|break|continue|fail)(?![\w.-])/;
const ASSIGNMENT = /^\$\w*\s*(?:,\s*\$\w+\s*)?:?=\s*/;

const ACTIONS: Readonly<Record<string, TagAction>> = {
  if: "if",
  with: "if",
  range: "if",
  else: "else",
  end: "end",
  define: "definition",
  block: "scope",
  break: "silent",
  continue: "silent",
  fail: "silent",
};

/** The actions of a Go text/template, in order. */
export function* goTags(text: string): Generator<Tag> {
  for (let start = text.indexOf("{{"); start >= 0; ) {
    const tag = tagAt(text, start);
    yield tag;
    start = text.indexOf("{{", tag.end);
  }
}

function tagAt(text: string, start: number): Tag {
  COMMENT_START.lastIndex = start;
  const isComment = COMMENT_START.test(text);
  const end = isComment ? endOfPlain(text, endOfPlain(text, start, "*/") - 2, "}}") : endOfCode(text, start, "}}");
  const inside = text.slice(start + 2, end - 2);
  // Without the blank, `{{-3}}` is a number.
  const trimsBefore = /^-\s/.test(inside);
  const trimsAfter = /^\s-$/.test(inside.slice(-2));
  const body = inside.slice(trimsBefore ? 1 : 0, trimsAfter ? -1 : undefined).trim();
  return { start, end, trimsBefore, trimsAfter, ...(isComment ? { action: "comment", code: "" } : meaningOf(body)) };
}

function meaningOf(body: string): Pick<Tag, "action" | "code"> {
  const keyword = KEYWORD.exec(body)?.[0];
  if (keyword === undefined)
    return { action: ASSIGNMENT.test(body) || body === '""' ? "silent" : "output", code: body };
  return { action: ACTIONS[keyword] ?? "elseIf", code: body.slice(keyword.length).trim().replace(ASSIGNMENT, "") };
}
