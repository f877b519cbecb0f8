import { FAILSAFE_SCHEMA, type LoadOptions, load, Type, YAMLException } from "js-yaml";
import type { Value } from "../model/value.js";
import { Unreadable } from "./document.js";
import { LIMITS, pastLimit } from "./limits.js";
import type { Listener } from "./parser-state.js";
import { plainValue } from "./scalars.js";

const CORE_TAG = "tag:yaml.org,2002:";

/** js-yaml refuses the lone dash of `[-f, -]` and kubectl takes it, so this character stands in for it. */
const LONE_DASH = "\uE001";

function taggedValue(content: Value, tag = ""): Value {
  if (typeof content !== "string") return content;
  const name = tag.startsWith(CORE_TAG) ? tag.slice(CORE_TAG.length) : "";
  if (name === "binary") return Buffer.from(content, "base64").toString();
  return ["int", "float", "bool", "null"].includes(name) ? plainValue(content) : content;
}

const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type("plain", { kind: "scalar", construct: (text: string) => (text === LONE_DASH ? "-" : plainValue(text)) }),
  ],
  explicit: (["scalar", "sequence", "mapping"] as const).map(
    (kind) => new Type("", { kind, multi: true, construct: taggedValue }),
  ),
});

export interface Parsed {
  /** The last of a repeated key has won. `<<` is still an ordinary key. */
  readonly value: Value | undefined;
  readonly repeatsKeys: boolean;
  /** The text that js-yaml took: of the same length as the text given, and what a later pass must be given. */
  readonly source: string;
}

/** Parses one document, strictly at first, so that a clean one costs one pass. `listen` is called for each pass. */
export function parse(text: string, listen: () => Listener | undefined): Parsed {
  let source = text;
  let repeatsKeys = false;
  for (;;) {
    try {
      return { value: runParser(source, repeatsKeys, listen()), repeatsKeys, source };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const offset = Math.min(error.mark?.position ?? 0, text.length);
      if (error.reason === "duplicated mapping key") repeatsKeys = true;
      else if (isLoneDash(source, offset)) source = source.slice(0, offset) + LONE_DASH + source.slice(offset + 1);
      else if (error.reason.startsWith("nesting exceeded")) throw pastLimit("nesting", offset);
      else throw new Unreadable("syntax", offset, error.reason.replace(/(?: "| !<|: ).*/s, ""));
    }
  }
}

function isLoneDash(text: string, offset: number): boolean {
  return /^-[,\]}]/.test(text.slice(offset, offset + 2));
}

export function runParser(source: string, lastKeyWins: boolean, listener: Listener | undefined): Value | undefined {
  const options = { schema: SCHEMA, json: lastKeyWins, maxDepth: LIMITS.nesting, listener };
  return load(source, options as LoadOptions) as Value | undefined;
}
