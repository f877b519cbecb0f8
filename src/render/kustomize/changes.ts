import { editDocument } from "../../editor/index.js";
import { set, type ValueEdit } from "../../model/edit.js";
import { applySplices } from "../../model/text.js";
import type { Draft } from "../../sources/draft.js";
import { groupBy } from "../../support/collections.js";
import { obstacleIn } from "../obstacle.js";
import type { Spot } from "./spot.js";

/** An edit of the document that a spot is in. Its paths count from the top of that document. */
export interface Change {
  readonly at: Spot;
  readonly edit: ValueEdit;
}

/** Why changes cannot be made, as far as that shows without building. */
export function obstacleTo(changes: readonly Change[]): string | undefined {
  return byDocument(changes)
    .map(({ at, edits }) => obstacleIn(at.document, edits))
    .find(Boolean);
}

export function makeChanges(changes: readonly Change[], draft: Draft): void {
  const inline = changes.filter(({ at }) => at.host);
  if (inline.length === 0) {
    for (const { at, edits } of byDocument(changes)) draft.edit(at.document, edits);
    return;
  }
  const strings = [...groupBy(inline, ({ at }) => at.host as Spot)].map(([host, own]) => ({
    at: host,
    edit: set(host.path, editedString(host, own)),
  }));
  makeChanges([...changes.filter(({ at }) => !at.host), ...strings], draft);
}

function editedString(host: Spot, changes: readonly Change[]): string {
  const splices = byDocument(changes).map(({ at: { document }, edits }) => ({
    start: document.offset,
    end: document.offset + document.yaml.text.length,
    text: editDocument(document.yaml, edits, { tree: document.tree() }).text,
  }));
  // A line of nothing but blanks would cost the string its block style.
  return applySplices(host.string ?? "", splices).replace(/^ +$/gm, "");
}

function byDocument(changes: readonly Change[]): { at: Spot; edits: ValueEdit[] }[] {
  return [...groupBy(changes, ({ at }) => at.document).values()].map((group) => ({
    at: (group[0] as Change).at,
    edits: group.map(({ edit }) => edit),
  }));
}
