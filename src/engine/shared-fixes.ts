import { editObstacle, mayHoldAlias } from "../editor/index.js";
import type { ValueEdit } from "../model/edit.js";
import type { Path } from "../model/value.js";
import type { Fix } from "../rule/definition.js";
import type { Draft } from "../sources/draft.js";
import { isGeneratedDocument } from "../sources/generated.js";
import type { SourceDocument } from "../sources/source-document.js";
import { TextOrigin, valueEdits } from "../sources/text-origin.js";
import { groupBy } from "../support/collections.js";
import { memoize } from "../support/lazy.js";
import { nodeAt, resolveAlias } from "../yaml/navigate.js";
import type { Diagnosis, PendingFix } from "./diagnosis.js";
import type { ObjectReport } from "./run-rules.js";

/** A fix in a document that has aliases. Paths count from the root of that document. */
interface Candidate {
  readonly diagnosis: Diagnosis;
  readonly document: SourceDocument;
  readonly fix: Fix;
  readonly edits: readonly ValueEdit[];
  readonly fault: Path;
  /** The same for one fault, through whichever alias it is seen. */
  readonly identity: string;
}

/** A fault under an anchor shows at each alias too. Those findings get one fix, which leaves the text shared. */
export function shareFixes(found: readonly { report: ObjectReport; diagnosis: Diagnosis }[]): Diagnosis[] {
  const shared = new Map<Diagnosis, PendingFix>();
  const candidates = found.flatMap(({ report, diagnosis }) => candidateOf(report, diagnosis) ?? []);
  for (const group of groupBy(candidates, ({ identity }) => identity).values()) {
    const fix = jointFix(group);
    if (fix) for (const { diagnosis } of group) shared.set(diagnosis, fix);
  }
  return found.map(({ diagnosis }) => {
    const fix = shared.get(diagnosis);
    return fix ? { ...diagnosis, fix, noFix: undefined } : diagnosis;
  });
}

function candidateOf({ resource: { origin }, problem }: ObjectReport, diagnosis: Diagnosis): Candidate | undefined {
  if (!(origin instanceof TextOrigin && "fix" in problem && mayHoldAlias(origin.document.yaml))) return undefined;
  const { document, objectPath } = origin;
  const { fix } = problem;
  const edits = valueEdits(fix.edits, objectPath);
  const tree = document.tree();
  if (!tree || edits.length < fix.edits.length || isGeneratedDocument(document.yaml.text)) return undefined;
  const fault = [...objectPath, ...problem.at.path];
  const { node, depth } = nodeAt(tree, fault);
  const written = [document.file.path, document.offset, resolveAlias(node).start, fault.slice(depth)];
  const identity = JSON.stringify([diagnosis.rule.id, fix.title, fix.safety === "safe", written]);
  return { diagnosis, document, fix, edits, fault, identity };
}

function jointFix(group: readonly Candidate[]): PendingFix | undefined {
  const [first] = group;
  const isSeenTwice = new Set(group.map(({ fault }) => JSON.stringify(fault))).size > 1;
  if (!first || !isSeenTwice) return undefined;
  const { document, fault, fix } = first;
  // From the end, so that list indexes hold.
  const edits = group.toReversed().flatMap((candidate) => candidate.edits);
  const options = { tree: document.tree(), faultAt: document.rangeOf(fault).start };
  if (editObstacle(document.yaml, edits, options) !== undefined) return undefined;
  return { title: fix.title, safety: fix.safety, apply: memoize((draft: Draft) => draft.edit(document, edits, fault)) };
}
