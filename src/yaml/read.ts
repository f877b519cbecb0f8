import { HOLE } from "../model/value.js";
import { type PlacedDocument, type ReadError, Unreadable, type YamlDocument } from "./document.js";
import { enforceLimits, LIMITS, type NodeCount, pastLimit } from "./limits.js";
import { nodeValue } from "./node-value.js";
import { type Parsed, parse } from "./parse.js";
import { contentEnd, splitDocuments } from "./split.js";
import { buildTree } from "./tree.js";

export { splitDocuments };

const MAY_HAVE_ANCHOR = /(?<![^\s,:[{])&[^\s&]/;
const MAY_HAVE_MERGE = /<<[ \t]*:/;

/** The documents of a file, empty ones included. A file past a limit on files is one document with that error. */
export function readYaml(text: string): PlacedDocument[] {
  const refuse = (error: ReadError) => [{ offset: 0, document: toDocument(text, false, { error }) }];
  const ranges = splitDocuments(text);
  const excess = ranges[LIMITS.documentsPerFile];
  if (excess) return refuse(pastLimit("documentsPerFile", excess.start));

  const file = newFile(text);
  const placed: PlacedDocument[] = [];
  for (const { start, end } of ranges) {
    const document = read(text.slice(start, end), false, file);
    if (file.nodes > LIMITS.nodesPerFile)
      return refuse(pastLimit("nodesPerFile", start + (document.error?.offset ?? 0)));
    placed.push({ offset: start, document });
  }
  return placed;
}

/** Reads the text of one document. Text that may hold a `---` line is for `readYaml`. */
export function readDocument(text: string): YamlDocument {
  return read(text, false, newFile(text));
}

/** Reads one document of a template, in which HOLE characters fill the expressions. */
export function readMasked(view: string): YamlDocument {
  return read(view, true, newFile(view));
}

interface File extends NodeCount {
  /** Without aliases a small file cannot pass the limit on nodes, so they need not be counted. */
  readonly isLarge: boolean;
}

function newFile(text: string): File {
  return { nodes: 0, isLarge: text.length > LIMITS.nodesPerFile };
}

function read(text: string, masked: boolean, file: File): YamlDocument {
  try {
    return toDocument(text, masked, { parsed: readContent(text.slice(0, contentEnd(text)), masked, file) });
  } catch (error) {
    if (error instanceof Unreadable) return toDocument(text, masked, { error });
    throw error;
  }
}

function readContent(text: string, masked: boolean, file: File): Parsed {
  if (text.startsWith("---")) throw new Unreadable("syntax", 0, "only a comment may follow `---` on its line");
  const needsCount = file.isLarge || (text.includes("&") && MAY_HAVE_ANCHOR.test(text));
  const nodesBefore = file.nodes;
  const parsed = parse(text, () => {
    file.nodes = nodesBefore;
    return needsCount ? enforceLimits(file) : undefined;
  });
  const needsTree = (masked && text.includes(HOLE)) || (text.includes("<<") && MAY_HAVE_MERGE.test(text));
  return needsTree ? { ...parsed, value: nodeValue(buildTree(parsed.source), masked) } : parsed;
}

function toDocument(
  text: string,
  masked: boolean,
  { parsed, error }: { parsed?: Parsed; error?: ReadError },
): YamlDocument {
  const value = parsed?.value ?? undefined;
  return {
    text,
    view: text,
    value,
    error,
    repeatsKeys: parsed?.repeatsKeys,
    tree: () => (parsed && value !== undefined ? buildTree(parsed.source) : undefined),
    reread: masked ? readMasked : readDocument,
  };
}
