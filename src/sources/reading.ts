import type { Resource } from "../kube/resource.js";
import type { Failure, Unchecked } from "../model/report.js";
import type { SourceDocument } from "./source-document.js";

/** What came of reading a file, a chart or a kustomization. Files are named by absolute path. */
export interface Reading {
  readonly resources: Resource[];
  /** The documents that text rules are to see. */
  readonly documents: SourceDocument[];
  /** The text of manifests that could not be read. */
  readonly unreadable: string[];
  readonly unchecked: Unchecked[];
  readonly failures: Failure[];
}

export function emptyReading(): Reading {
  return { resources: [], documents: [], unreadable: [], unchecked: [], failures: [] };
}

export function mergeReadings(readings: readonly Reading[]): Reading {
  return {
    resources: readings.flatMap((reading) => reading.resources),
    documents: readings.flatMap((reading) => reading.documents),
    unreadable: readings.flatMap((reading) => reading.unreadable),
    unchecked: readings.flatMap((reading) => reading.unchecked),
    failures: readings.flatMap((reading) => reading.failures),
  };
}
