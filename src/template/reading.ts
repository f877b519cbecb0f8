import type { Expression, TemplateFacts, YamlDocument, YamlNode } from "../yaml/document.js";
import { readMasked } from "../yaml/read.js";
import { branchAt, type Excerpt } from "./excerpt.js";
import { type Line, linesOf } from "./lines.js";
import { mask } from "./mask.js";
import { lineageOf, type Piece } from "./outline.js";
import type { Pass } from "./pass.js";
import { suppliersOf } from "./suppliers.js";
import { markUnknowns } from "./unknowns.js";

/** One document on one choice of branches. */
export interface Reading {
  readonly document: Omit<YamlDocument, "reread">;
  /** Left out where the document has no blanked tags, as nothing then needs it. */
  readonly tree: YamlNode | undefined;
}

export function readPass(excerpt: Excerpt, pass: Pass): Reading {
  const { text, pieces } = excerpt;
  const lines = linesOf(text, pieces, ({ branch }) => !branch || pass.has(branch.id));
  const view = mask(text, lines);
  const masked = readMasked(view);
  const { value } = masked;
  const suppliers = value === undefined ? [] : suppliersOf(excerpt, lines, pass);
  const tree = suppliers.length > 0 ? masked.tree() : undefined;
  if (tree && value !== undefined) markUnknowns(view, tree, value, suppliers);
  return { document: { ...masked, text, template: factsOf(excerpt, lines) }, tree };
}

function factsOf(excerpt: Excerpt, lines: readonly Line[]): TemplateFacts {
  const blocks = new Set<Piece>();
  const addBlocks = (someLines: readonly Line[]) => {
    for (const token of someLines.flat()) {
      if (token.kind === "output" && token.block) blocks.add(token.piece);
      if (token.kind === "silence" && token.unread.length > 0)
        addBlocks(linesOf(excerpt.text, token.unread, () => true));
    }
  };
  addBlocks(lines);
  const expressions = excerpt.pieces.flatMap((piece): Expression[] => {
    const { kind, start, end } = piece;
    if (kind === "text") return [];
    return [{ start, end, role: kind !== "output" ? kind : blocks.has(piece) ? "block" : "inline" }];
  });
  return { expressions, conditionsAt: (offset) => lineageOf(branchAt(excerpt, offset)).map(({ id }) => id) };
}
