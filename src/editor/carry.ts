import { columnAt, lineEnd, lineStart, type Range } from "../model/text.js";
import type { Value } from "../model/value.js";
import type { YamlNode } from "../yaml/document.js";
import { headEnd } from "./block.js";
import { Carried, type Fragment } from "./content.js";
import { type Draft, marginAt, startsLine } from "./draft.js";
import { inFlow, isBlockCollection, type Member, memberEnd, memberStart, membersOf, type Place } from "./place.js";
import { fitsFlow } from "./scalar.js";
import { endOfMember } from "./trailing-lines.js";

/** A member of a block collection with the comments that are its own: those just above it, and those nested in it. */
export function extentWithComments(draft: Draft, member: Member): Range {
  const { view, text } = draft;
  let start = memberStart(member);
  const margin = `${" ".repeat(columnAt(view, start))}#`;
  const end = endOfMember(draft, member);
  while (startsLine(view, start) && lineStart(view, start) > 0) {
    const above = lineStart(view, lineStart(view, start) - 1);
    if (!view.startsWith(margin, above) || !text.startsWith(margin, above)) break;
    start = above + margin.length - 1;
  }
  return { start, end };
}

/** The text of a value that is about to move, with its anchor and comments. */
export function carry(draft: Draft, place: Place, value: Value): Carried {
  const { node, holder } = place;
  if (!holder || inFlow(place)) return copy(draft, place, value, node.propertiesStart);
  const { member } = holder;
  const { start, end } = extentWithComments(draft, member);
  const column = columnAt(draft.view, memberStart(member));
  const above = linesOf(draft, start, memberStart(member), column).slice(0, -1);
  const fragment = fragmentOf(draft, node, { start: headEnd(draft, member), end }, column);
  const commented = /(?:^|\s)#/.test(draft.view.slice(start, end));
  return new Carried({ ...fragment, above }, commented ? undefined : flowForm(draft, place, value, node.start));
}

/** The text of a value that stays where it is. Unlike the value, it keeps `1.10` and `0644` as they were written. */
export function copy(draft: Draft, place: Place, value: Value, start = place.node.start): Carried {
  const { node, holder } = place;
  const flow = flowForm(draft, place, value, start);
  if (holder && !inFlow(place)) {
    const column = columnAt(draft.view, memberStart(holder.member));
    return new Carried(fragmentOf(draft, node, { start, end: memberEnd(holder.member) }, column), flow);
  }
  const [head = "", ...rest] = linesOf(draft, start, node.end, marginAt(draft.view, node.start).length);
  return new Carried({ shape: "inline", head, body: rest.map((line) => `  ${line}`) }, flow);
}

function fragmentOf(draft: Draft, node: YamlNode, { start, end }: Range, ownerColumn: number): Fragment {
  const first = membersOf(node)[0];
  if (!first || !isBlockCollection(node)) {
    const [head = "", ...body] = linesOf(draft, start, end, ownerColumn);
    return { shape: "inline", head: head.trimStart(), body };
  }
  const shape = node.kind === "map" ? "map" : "list";
  const [head = "", ...body] = linesOf(draft, start, end, columnAt(draft.view, memberStart(first)));
  if (memberStart(first) > lineEnd(draft.view, start)) return { shape, head: head.trim(), body };
  return { shape, head: "", body: [head.trimStart(), ...body] };
}

function flowForm(draft: Draft, place: Place, value: Value, start: number): Carried["inFlow"] {
  const { node } = place;
  const lines = linesOf(draft, start, node.end, marginAt(draft.view, node.start).length);
  if (node.kind !== "scalar") return isBlockCollection(node) ? { value } : { lines };
  const unfit = node.style === "plain" && !inFlow(place) && !fitsFlow(draft.view.slice(node.start, node.end));
  return unfit || node.style === "block" || node.style === "empty" ? { value } : { lines };
}

/** Every line but the first loses up to `column` blanks. */
function linesOf({ text }: Draft, start: number, end: number, column: number): string[] {
  const margin = new RegExp(`^[ \\t]{0,${column}}`);
  return text
    .slice(start, end)
    .split(/\r?\n/)
    .map((line, index) => (index === 0 ? line : line.replace(margin, "")));
}
