import type { Path, PathSegment } from "../model/value.js";
import type { ListItem, ListNode, MapEntry, MapNode, YamlNode } from "../yaml/document.js";

export type Collection = MapNode | ListNode;
export type Member = MapEntry | ListItem;

/** A node, and the way to it from the root. */
export interface Place<Node extends YamlNode = YamlNode> {
  readonly node: Node;
  readonly holder?: Holder;
}

export interface Holder {
  readonly parent: Place<Collection>;
  readonly member: Member;
}

export function isCollection(place: Place): place is Place<Collection> {
  return place.node.kind === "map" || place.node.kind === "list";
}

export function isBlockCollection(node: YamlNode): boolean {
  return (node.kind === "map" || node.kind === "list") && !node.flow;
}

export function inFlow(place: Place): boolean {
  return place.holder?.parent.node.flow ?? false;
}

export function membersOf(node: YamlNode): readonly Member[] {
  if (node.kind === "map") return node.entries;
  return node.kind === "list" ? node.items : [];
}

export function memberStart(member: Member): number {
  return "key" in member ? (member.key.propertiesStart ?? member.key.start) : member.start;
}

export function memberEnd(member: Member): number {
  return Math.max(member.value.end, "key" in member ? member.key.end : member.start);
}

/** The place and those around it, innermost first. */
export function outwards(place: Place): Place[] {
  return place.holder ? [place, ...outwards(place.holder.parent)] : [place];
}

/** Follows a path as far as it is written out: not into an alias, nor to a merged key. `rest` is what remains. */
export function locate(tree: YamlNode, path: Path): { place: Place; rest: Path } {
  let place: Place = { node: tree };
  for (const [depth, key] of path.entries()) {
    const member = ownMember(place.node, key);
    if (!member || !isCollection(place)) return { place, rest: path.slice(depth) };
    place = { node: member.value, holder: { parent: place, member } };
  }
  return { place, rest: [] };
}

export function ownMember(node: YamlNode, key: PathSegment): Member | undefined {
  if (node.kind === "list") return typeof key === "number" ? node.items[key] : undefined;
  return node.kind === "map" ? node.entries.findLast((entry) => entry.name === key && !entry.merge) : undefined;
}

export function placeOf(tree: YamlNode, node: YamlNode): Place {
  let place: Place = { node: tree };
  while (place.node !== node && isCollection(place)) {
    const member: Member | undefined = membersOf(place.node).findLast((each) => memberStart(each) <= node.start);
    if (!member) break;
    place = { node: member.value, holder: { parent: place, member } };
  }
  return place.node === node ? place : { node };
}
