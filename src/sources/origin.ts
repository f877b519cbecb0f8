import type { SourceFile } from "../files/source-file.js";
import type { Provenance, Resource } from "../kube/resource.js";
import type { Edit } from "../model/edit.js";
import type { Unchecked } from "../model/report.js";
import type { Range } from "../model/text.js";
import type { Path } from "../model/value.js";
import type { Draft } from "./draft.js";

/** A range of a file that a person can edit. */
export interface Place extends Range {
  readonly file: SourceFile;
}

export type Underline = "key" | "value" | undefined;

/** The way back from an object to the text that it came from. Paths are within the object. */
export interface Origin extends Provenance {
  /** A raw reading of what the values switch off. It is checked on its own, and no look-up finds it. */
  readonly dormant?: boolean;
  /** Ids of the template branches around a field, outermost first. */
  conditionsAt?(path: Path): readonly number[];
  /** False where another reading of the same text speaks for this field, so that a finding on it is dropped. */
  reports?(path: Path): boolean;
  /** Why a fault here is none yet, if the field awaits a value that whoever installs it is to give. */
  awaited?(path: Path, edits: readonly Edit[]): Unchecked | undefined;
  /** The key of a chart's values that an edit of this field would change. Other objects may read it too. */
  valuesKey?(path: Path): string | undefined;
  /** Called with all the paths that are about to be located or fixed, for work that has to be awaited. */
  trace?(paths: readonly Path[]): Promise<void>;
  /** Where a person would edit the field. For one that is missing, its nearest parent. The fix's edits may tell. */
  locate(path: Path, underline?: Underline, edits?: readonly Edit[]): Place;
  /** Why these edits, for a fault at this path, cannot be made, as far as can be known without proving them. */
  obstacle(edits: readonly Edit[], fault: Path): string | undefined;
  /** Makes the edits in the draft and proves them. If it throws Declined or Deferred, the draft is rolled back. */
  mend(edits: readonly Edit[], fault: Path, draft: Draft): void | Promise<void>;
}

/** Rules see only an origin's Provenance, but every source gives its objects a whole Origin. */
export function originOf(resource: Resource): Origin {
  return resource.origin as Origin;
}

export function isRendered({ origin }: Resource): boolean {
  return origin.via === "helm" || origin.via === "kustomize";
}
