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

export function runRules(reading: Reading, cluster: Cluster, plan: RulePlan): RuleOutput {
  const output: RuleOutput = { onObjects: [], onText: [], unchecked: [], unvalidated: [], failures: [] };
  const resourcesIn = groupBy(reading.resources, ({ origin }) =>
    origin instanceof TextOrigin ? origin.document : undefined,
  );
  for (const document of reading.documents) checkText(document, resourcesIn.get(document) ?? [], plan, output);
  for (const resource of reading.resources) {
    if (!originOf(resource).dormant) checkObject(resource, cluster, plan, output);
    else checkObject(resource, alone(cluster), plan, { ...output, unchecked: [], unvalidated: [] });
  }
  return output;
}

/** What a switched-off object refers to is switched off with it, so nothing can be told from its neighbours. */
const alone = memoize(
  (cluster: Cluster): Cluster => ({ ...cluster, complete: false, nearby: () => NOTHING, formerly: () => NOTHING }),
);

function checkObject(resource: Resource, cluster: Cluster, plan: RulePlan, output: RuleOutput): void {
  const { file } = resource.origin;
  const unchecked = (reason: string): void => void output.unchecked.push({ file, reason });
  const unvalidated = (): void => void output.unvalidated.push(resource);
  for (const active of plan.forObject(resource)) {
    const report = (problem: Problem): void => {
      if (problem.at?.resource !== resource) throw new Error("`at` must be a field of the object being checked");
      if (!("fix" in problem ? problem.fix?.edits.length : problem.noFix)) {
        throw new Error("a finding needs a `fix` with edits, or a `noFix` sentence");
      }
      output.onObjects.push({ active, resource, problem });
    };
    try {
      active.rule.check({ resource, cluster, options: active.options, report, unchecked, unvalidated });
    } catch (error) {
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
  for (const active of plan.forText(file, resources.length === 1 ? resources[0] : undefined)) {
    const report = (problem: TextProblem): void => void output.onText.push({ active, document, resources, problem });
    try {
      active.rule.checkText({ document: document.yaml, ruleIds: plan.ids, report, unchecked });
    } catch (error) {
      output.failures.push({ file, message: `rule ${active.rule.id} failed: ${messageOf(error)}` });
    }
  }
}
