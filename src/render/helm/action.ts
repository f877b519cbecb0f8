/** A word or string, or a pipeline in brackets with the fields that are then taken from it. */
export type Operand = string | { readonly pipeline: Pipeline; readonly fields: string };
export type Command = readonly Operand[];
export type Pipeline = readonly Command[];

/** The parsed code of one Go template tag. */
export interface Action {
  /** `if`, `with`, `range` or the like, without an `else` before it. Undefined for a bare pipeline. */
  readonly keyword: string | undefined;
  readonly variables: readonly string[];
  /** It declares its variables, as opposed to assigning to ones that exist. */
  readonly declares: boolean;
  readonly pipeline: Pipeline;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|`[^`]*`|'[^']*'|:=|\)(?:\.\w+)*|[(|,=]|[^\s()|,=:"`']+/g;
const KEYWORDS: ReadonlySet<string> = new Set(["if", "with", "range", "end", "define", "block"]);
/** Longer code is not followed, which bounds the depth of its brackets. */
const MAX_CODE_LENGTH = 4000;

/** Takes a whole tag, delimiters and all. */
export function parseAction(tag: string): Action {
  const code = tag.length > MAX_CODE_LENGTH ? "" : tag.replace(/^\{\{(?:-\s)?|(?:\s-)?\}\}$/g, " ");
  const tokens: string[] = code.match(TOKEN) ?? [];
  if (tokens[0] === "else") tokens.shift();
  const keyword = KEYWORDS.has(tokens[0] ?? "") ? tokens.shift() : undefined;
  const operator = tokens.slice(0, 4).findIndex((token) => token === ":=" || token === "=");
  const head = tokens.splice(0, operator + 1);
  const variables = head.filter((token) => token.startsWith("$"));
  return { keyword, variables, declares: head.includes(":="), pipeline: parsePipeline(tokens.reverse()) };
}

function parsePipeline(reversedTokens: string[]): Pipeline {
  let command: Operand[] = [];
  const commands = [command];
  while (reversedTokens.length > 0 && !reversedTokens.at(-1)?.startsWith(")")) {
    const token = reversedTokens.pop() as string;
    if (token === "|") {
      command = [];
      commands.push(command);
    } else if (token === "(") {
      command.push({ pipeline: parsePipeline(reversedTokens), fields: reversedTokens.pop()?.slice(1) ?? "" });
    } else {
      command.push(token);
    }
  }
  return commands;
}

/** The text of a string or whole-number literal. */
export function literalOf(operand: Operand | undefined): string | undefined {
  if (typeof operand !== "string") return undefined;
  return /^["`]/.test(operand) ? operand.slice(1, -1) : /^\d+$/.exec(operand)?.[0];
}

/** The name of the template that a command runs. */
export function calleeOf([head, name]: Command): string | undefined {
  return head === "include" || head === "template" ? literalOf(name) : undefined;
}
