import type { Cluster } from "../cluster/cluster.js";
import { NOTHING } from "../cluster/resource-set.js";
import type { Resource } from "../kube/resource.js";
import type { Failure, Unchecked } from "../model/report.js";
import type { Problem, TextProblem } from "../rule/definition.js";
import { originOf } from "../sources/origin.js";
import type { Reading } from "../sources/reading.js";
import type { SourceDocument } from "../sources/source-document.js";
import { TextOrigin } from "../sources/text-origin.js";
import { groupBy } from "../support/collections.js";
import { messageOf } from "../support/errors.js";
import { memoize } from "../support/lazy.js";
import { PastLimit } from "../support/limit.js";
import type { ActiveRule, RulePlan } from "./rule-settings.js";

export interface ObjectReport {
  readonly active: ActiveRule;
  readonly resource: Resource;
  readonly problem: Problem;
}

export interface TextReport {
  readonly active: ActiveRule;
  readonly document: SourceDocument;
  /** The objects in that document. */
  readonly resources: readonly Resource[];
  readonly problem: TextProblem;
}

/** What the rules said of one reading, before anything is dropped or located. */
export interface RuleOutput {
  readonly onObjects: ObjectReport[];
  readonly onText: TextReport[];
  readonly unchecked: Unchecked[];
  readonly unvalidated: Resource[];
  readonly failures: Failure[];
}

const MAX_FINDINGS_PER_OBJECT = 2000;
const MAX_FINDINGS_PER_FILE = 100_000;

/** Ends the checking of a reading. */
class Refusal {
  constructor(readonly failure: Failure) {}
}

/** A reading that passes a limit gives that failure and no finding, so nothing in it is fixed. */
export function runRules(reading: Reading, cluster: Cluster, plan: RulePlan): RuleOutput {
  const resourcesIn = groupBy(reading.resources, ({ origin }) =>
    origin instanceof TextOrigin ? origin.document : undefined,
  );
  const output = emptyOutput();
  try {
    for (const document of reading.documents) checkText(document, resourcesIn.get(document) ?? [], plan, output);
    for (const resource of reading.resources) {
      if (!originOf(resource).dormant) checkObject(resource, cluster, plan, output);
      else checkObject(resource, alone(cluster), plan, { ...output, unchecked: [], unvalidated: [] });
    }
    return output;
  } catch (thrown) {
    if (thrown instanceof Refusal) return { ...emptyOutput(), failures: [thrown.failure] };
    throw thrown;
  }
}

function emptyOutput(): RuleOutput {
  return { onObjects: [], onText: [], unchecked: [], unvalidated: [], failures: [] };
}

/** Stops the rule that has just reported, since thousands of findings on one object take quadratic time. */
function enforceLimits({ onObjects, onText }: RuleOutput, onThisOne: number): void {
  if (onThisOne > MAX_FINDINGS_PER_OBJECT) throw new PastLimit(MAX_FINDINGS_PER_OBJECT, "findings on one object");
  if (onObjects.length + onText.length > MAX_FINDINGS_PER_FILE) {
    throw new PastLimit(MAX_FINDINGS_PER_FILE, "findings in a file");
  }
}

/** What a switched-off object refers to is switched off with it, so nothing can be told from its neighbours. */
const alone = memoize(
  (cluster: Cluster): Cluster => ({ ...cluster, complete: false, nearby: () => NOTHING, formerly: () => NOTHING }),
);

function checkObject(resource: Resource, cluster: Cluster, plan: RulePlan, output: RuleOutput): void {
  const { file } = resource.origin;
  const unchecked = (reason: string): void => void output.unchecked.push({ file, reason });
  const unvalidated = (): void => void output.unvalidated.push(resource);
  const earlier = output.onObjects.length;
  for (const active of plan.forObject(resource)) {
    const report = (problem: Problem): void => {
      if (problem.at?.resource !== resource) throw new Error("`at` must be a field of the object being checked");
      if (!("fix" in problem ? problem.fix?.edits.length : problem.noFix)) {
        throw new Error("a finding needs a `fix` with edits, or a `noFix` sentence");
      }
      enforceLimits(output, output.onObjects.push({ active, resource, problem }) - earlier);
    };
    try {
      active.rule.check({ resource, cluster, options: active.options, report, unchecked, unvalidated });
    } catch (error) {
      if (error instanceof PastLimit) throw new Refusal({ file, message: `${resource.label} ${error.message}` });
      output.failures.push({
        file,
        message: `rule ${active.rule.id} failed on ${resource.label}: ${messageOf(error)}`,
      });
    }
  }
}

function checkText(document: SourceDocument, resources: readonly Resource[], plan: RulePlan, output: RuleOutput): void {
  const file = document.file.path;
  const unchecked = (reason: string): void => void output.unchecked.push({ file, reason });
  const earlier = output.onText.length;
  for (const active of plan.forText(file, resources.length === 1 ? resources[0] : undefined)) {
    const report = (problem: TextProblem): void =>
      enforceLimits(output, output.onText.push({ active, document, resources, problem }) - earlier);
    try {
      active.rule.checkText({ document: document.yaml, ruleIds: plan.ids, report, unchecked });
    } catch (error) {
      if (error instanceof PastLimit) {
        throw new Refusal({ file, line: document.file.position(document.offset).line, message: `it ${error.message}` });
      }
      output.failures.push({ file, message: `rule ${active.rule.id} failed: ${messageOf(error)}` });
    }
  }
}
