import { lineStart } from "../model/text.js";
import { childOf, HOLE, isMap, markOpen, type PathSegment, setKey, Unknown, type Value } from "../model/value.js";
import { groupBy } from "../support/collections.js";
import type { ListNode, MapNode, ScalarNode, YamlNode } from "../yaml/document.js";
import { firstIndexWhere } from "./search.js";
import type { Supplier } from "./suppliers.js";

/** What holds a node: the column of its key or dash, and whether a list may start in that same column. */
interface Holder {
  readonly column: number;
  readonly isKey: boolean;
}

interface Child {
  readonly start: number;
  readonly key: PathSegment;
  readonly node: YamlNode;
}

/** Opens the collections to which the suppliers may add, and makes unknown the values that they may write or alter. */
export function markUnknowns(view: string, root: YamlNode, value: Value, suppliers: readonly Supplier[]): void {
  if (root.kind === "map" || root.kind === "list") markCollection(view, root, value, suppliers);
}

function markCollection(view: string, node: MapNode | ListNode, value: Value, suppliers: readonly Supplier[]): void {
  if (!isMap(value) && !Array.isArray(value)) return;
  const column = node.flow ? 0 : columnOf(view, node.start);
  const adds = ({ offset, from, to }: Supplier) => {
    if (to < 0) return false;
    if (offset < node.start) return true;
    return node.flow ? offset < node.end : from <= column && column <= to;
  };
  if (suppliers.some(adds)) markOpen(value);

  const children = childrenOf(node);
  const lastOfKey = new Map(children.map((child) => [child.key, child]));
  const inside = node.flow ? suppliers.filter(({ offset }) => offset < node.end) : suppliers;
  const childBefore = ({ offset }: Supplier) => children[firstIndexWhere(children, ({ start }) => start > offset) - 1];
  for (const [child, own] of groupBy(inside, childBefore)) {
    const current = child && lastOfKey.get(child.key) === child ? childOf(value, child.key) : undefined;
    if (!child || current === undefined) continue;
    const unknown = markNode(view, child.node, current, own, { column, isKey: node.kind === "map" });
    if (!unknown) continue;
    if (Array.isArray(value)) value[child.key as number] = unknown;
    else setKey(value, child.key as string, unknown);
  }
}

/** Returns what must stand in the value's place, if it cannot stay. */
function markNode(
  view: string,
  node: YamlNode,
  value: Value,
  suppliers: readonly Supplier[],
  holder: Holder,
): Unknown | undefined {
  if (node.kind === "alias") return undefined;
  if (node.kind === "scalar") return unknownScalar(node, value, suppliers, holder);
  // Lines that stand deeper than a supplier above them are the children of a key that it writes.
  const isAdopted = ({ offset, column = Infinity }: Supplier) =>
    offset < node.start && !node.flow && column < columnOf(view, node.start);
  if (suppliers.some(isAdopted)) return new Unknown();
  markCollection(view, node, value, suppliers);
  return undefined;
}

function unknownScalar(
  node: ScalarNode,
  value: Value,
  suppliers: readonly Supplier[],
  holder: Holder,
): Unknown | undefined {
  if (node.style === "empty") {
    const firstColumn = holder.column + (holder.isKey ? 0 : 1);
    return suppliers.some(({ to }) => to >= firstColumn) ? new Unknown() : undefined;
  }
  const precedes = suppliers.some(({ offset, to }) => offset < node.start && to >= 0);
  const interrupts = suppliers.some(({ offset }) => node.start < offset && offset < node.end);
  const continues = suppliers.some(({ offset, to, column = -1 }) => {
    if (offset < node.end) return false;
    return node.style === "block" ? to > holder.column : node.style === "plain" && column > holder.column;
  });
  if (precedes || interrupts) return new Unknown(HOLE, node.style !== "plain" && !precedes);
  if (!continues) return undefined;
  const text = value instanceof Unknown ? value.text : String(value);
  return new Unknown(text.endsWith(HOLE) ? text : text + HOLE, node.style !== "plain");
}

function childrenOf(node: MapNode | ListNode): Child[] {
  if (node.kind === "list") return node.items.map(({ start, value }, index) => ({ start, key: index, node: value }));
  return node.entries.map(({ key, name, value }) => ({ start: key.start, key: name, node: value }));
}

function columnOf(view: string, offset: number): number {
  return offset - lineStart(view, offset);
}
