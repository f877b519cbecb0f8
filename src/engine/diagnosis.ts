import type { Resource } from "../kube/resource.js";
import { Declined } from "../model/edit.js";
import type { Severity } from "../model/report.js";
import { applySplices } from "../model/text.js";
import type { Path } from "../model/value.js";
import type { Rule, Safety, TextFix } from "../rule/definition.js";
import type { Draft } from "../sources/draft.js";
import { GENERATED_REASON } from "../sources/generated.js";
import { originOf, type Place } from "../sources/origin.js";
import type { SourceDocument } from "../sources/source-document.js";
import { memoize } from "../support/lazy.js";
import { readYaml } from "../yaml/read.js";
import type { ObjectReport, TextReport } from "./run-rules.js";
import { pathInObject } from "./sift.js";

export interface PendingFix {
  readonly title: string;
  readonly safety: Safety;
  /** Throws Declined or Deferred. */
  apply(draft: Draft): void | Promise<void>;
}

/** A finding as the engine holds it: placed in a file, with the means to fix it. */
export interface Diagnosis {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly message: string;
  readonly place: Place;
  /** Every object that shows it: several where one place feeds many, and none where the text holds no object. */
  readonly resources: readonly Resource[];
  readonly path: Path;
  readonly related: readonly { readonly place: Place; readonly message: string }[];
  /** Its source line may hold a Secret's value, and must not be printed. */
  readonly secret: boolean;
  readonly oncePerCluster?: boolean;
  readonly fix?: PendingFix;
  readonly noFix?: string;
}

export function withoutFix(diagnosis: Diagnosis, reason: string): Diagnosis {
  const noFix = diagnosis.fix ? `${diagnosis.fix.title} by hand. ${reason}` : reason;
  return { ...diagnosis, fix: undefined, noFix: reason === GENERATED_REASON ? reason : noFix };
}

export function diagnoseObject({ active, resource, problem }: ObjectReport): Diagnosis {
  const origin = originOf(resource);
  const { path } = problem.at;
  const found: Diagnosis = {
    rule: active.rule,
    severity: active.severity ?? problem.severity ?? active.rule.severity,
    message: problem.message,
    place: origin.locate(path, problem.underline, "fix" in problem ? problem.fix.edits : undefined),
    resources: [resource],
    path,
    related: (problem.related ?? []).map(({ at, message }) => ({
      place: originOf(at.resource).locate(at.path),
      message,
    })),
    secret: resource.kind === "Secret",
    oncePerCluster: problem.oncePerCluster,
  };
  if (!("fix" in problem)) return { ...found, noFix: problem.noFix };
  const { title, safety, edits } = problem.fix;
  const fixable = { ...found, fix: { title, safety, apply: (draft: Draft) => origin.mend(edits, path, draft) } };
  const obstacle = origin.obstacle(edits, path);
  return obstacle === undefined ? fixable : withoutFix(fixable, obstacle);
}

export const SECRET_KIND = /\bkind["']?\s*:\s*["']?Secret(List)?\b/i;

const mentionsSecret = memoize(({ yaml }: SourceDocument) => SECRET_KIND.test(yaml.text));

export function diagnoseText({ active, document, resources, problem }: TextReport): Diagnosis {
  const documentPath = problem.path ?? [];
  const concerned = resources.filter((resource) => pathInObject(resource, documentPath));
  const resource = concerned.length === 1 ? concerned[0] : undefined;
  const found: Diagnosis = {
    rule: active.rule,
    severity: active.severity ?? problem.severity ?? active.rule.severity,
    message: problem.message,
    place: document.place(problem.at),
    resources: resource ? [resource] : [],
    path: (resource && pathInObject(resource, documentPath)) ?? documentPath,
    related: (problem.related ?? []).map(({ at, message }) => ({ place: document.place(at), message })),
    secret: mentionsSecret(document),
  };
  if (!("fix" in problem)) return { ...found, noFix: problem.noFix };
  const { fix } = problem;
  const apply = (draft: Draft): void => draft.rewrite(document, () => provedText(document, fix));
  const fixable = { ...found, fix: { title: fix.title, safety: fix.safety, apply } };
  return document.generated ? withoutFix(fixable, GENERATED_REASON) : fixable;
}

function provedText({ yaml }: SourceDocument, fix: TextFix): string {
  const text = applySplices(yaml.text, fix.splices);
  // The fix may have added a `---`, so plain text is split again.
  const documents = yaml.template ? [yaml.reread(text)] : readYaml(text).map(({ document }) => document);
  if (documents.some(({ error }) => error)) throw new Declined("The edited text would not be valid YAML.");
  return text;
}

const SEVERITY_RANK: Readonly<Record<Severity, number>> = { error: 0, warning: 1, info: 2 };

export function compareSeverity(a: Severity, b: Severity): number {
  return SEVERITY_RANK[a] - SEVERITY_RANK[b];
}

/** One place can feed several objects, releases or branches of a template. Its fault is reported once. */
export function mergeRepeats(diagnoses: readonly Diagnosis[]): Diagnosis[] {
  const merged = new Map<string, Diagnosis>();
  const occurrences = new Map<Resource | undefined, Map<string, number>>();
  for (const diagnosis of diagnoses) {
    const { rule, place, path, resources, message } = diagnosis;
    const [resource] = resources;
    const fields = path.filter((segment) => typeof segment === "string");
    const spot = `${rule.id}\n${place.file.path}\n${place.start}\n${resource ? fields.join("\n") : message}`;
    // Two faults that one object has at the same spot are still two.
    const counts = occurrences.get(resource) ?? new Map<string, number>();
    const nth = resource ? (counts.get(spot) ?? 0) : 0;
    occurrences.set(resource, counts.set(spot, nth + 1));

    const key = `${spot}\n${nth}`;
    const earlier = merged.get(key);
    const [first, second] =
      earlier && compareSeverity(earlier.severity, diagnosis.severity) <= 0
        ? [earlier, diagnosis]
        : [diagnosis, earlier];
    merged.set(key, second ? { ...first, resources: [...first.resources, ...second.resources] } : first);
  }
  return [...merged.values()];
}
