import type { SourceFile } from "../../files/source-file.js";
import { Resource } from "../../kube/resource.js";
import type { Edit } from "../../model/edit.js";
import { lineEnding } from "../../model/text.js";
import type { Path } from "../../model/value.js";
import type { Draft } from "../../sources/draft.js";
import { readFile } from "../../sources/read-file.js";
import type { Reading } from "../../sources/reading.js";
import { TextOrigin } from "../../sources/text-origin.js";
import { firstIndexWhere } from "../../support/search.js";
import type { Site } from "./instrument.js";
import { addToChart, objectsAddedBy } from "./new-objects.js";
import type { Release } from "./release.js";

/** What a render has shown of a file. */
interface Coverage {
  /** The file's own sites, in order. */
  readonly sites: readonly Site[];
  readonly written: ReadonlySet<Site>;
}

/** The origin of an object that is read from a chart's file as it stands. */
class UnrenderedOrigin extends TextOrigin {
  readonly dormant: boolean;

  constructor(
    origin: TextOrigin,
    private readonly chartFolder: string,
    private readonly coverage: Coverage | undefined,
  ) {
    super(origin.document, origin.objectPath, origin);
    this.dormant = coverage !== undefined;
  }

  reports(path: Path): boolean {
    return !this.coverage || isSwitchedOff(this.coverage, this.locate(path).start);
  }

  override mend(edits: readonly Edit[], fault: Path, draft: Draft): void {
    const others = edits.filter(({ op }) => op !== "addDocument");
    addToChart(this.chartFolder, objectsAddedBy(edits), draft, lineEnding(this.document.file.text));
    if (others.length > 0) super.mend(others, fault, draft);
  }
}

/** Other values would switch the text on. What is meant for another version of Kubernetes is never for this cluster. */
function isSwitchedOff({ sites, written }: Coverage, offset: number): boolean {
  const site = sites[firstIndexWhere(sites, ({ end }) => end > offset)];
  return !site || !(written.has(site) || site.dependsOnCluster);
}

/** Reads a chart's file without Helm. With `coverage`, only for the branches that the render left out. */
export function readUnrendered(file: SourceFile, release: Release, template: boolean, coverage?: Coverage): Reading {
  const { scope, label, namespace, config, chartFolder } = release;
  const { templatePaths } = config;
  const reading = readFile(file, { scope, release: label, defaultNamespace: namespace, templatePaths, template });
  const resources = reading.resources.map(({ value, origin, apiVersion, kind }) => {
    const own = new UnrenderedOrigin(origin as TextOrigin, chartFolder, coverage);
    return new Resource(value, own, templatePaths, kind === undefined ? undefined : { apiVersion, kind });
  });
  if (!coverage) return { ...reading, resources };

  const offLines = new Set<number | undefined>();
  for (const { start } of coverage.sites) if (isSwitchedOff(coverage, start)) offLines.add(file.position(start).line);
  if (offLines.size === 0 && coverage.sites.length > 0)
    return { ...reading, resources: [], unchecked: [], unreadable: [] };
  return {
    ...reading,
    resources,
    unchecked: reading.unchecked.filter(({ line }) => offLines.has(line)),
    unreadable: [],
  };
}
