import { displayPath } from "../../files/paths.js";
import { PLACEMENT_FORMATS } from "../../placement/table/formats.js";
import { placementTable } from "../../placement/table/table.js";
import { openProjects } from "../../run/open.js";
import type { LintOptions } from "../../run/options.js";
import { groupBy } from "../../support/collections.js";
import { UsageError } from "../../support/errors.js";
import { printNotesAndFailures, readStandardInput } from "../terminal.js";

export interface PlacementFlags extends Omit<LintOptions, "paths"> {
  readonly format: keyof typeof PLACEMENT_FORMATS;
}

/** It looks up pools and whatever else decides on placement, so the units that declare them get rendered. */
const POOL_READING_RULES = ["untolerated-pool-taint"];

export async function placementCommand(paths: readonly string[], flags: PlacementFlags): Promise<number> {
  const stdin = paths.includes("-") ? await readStandardInput() : undefined;
  const { projects, failures: unopened } = await openProjects({ ...flags, paths, stdin, rules: POOL_READING_RULES });
  const analyses = await Promise.all(projects.map(({ linter }) => linter.analyse()));
  const shown = (file: string) => displayPath(file, process.cwd());

  const tables = analyses.flatMap(({ checked }) => {
    const placed = checked.flatMap(({ resources, cluster }) =>
      resources.map((resource) => ({ resource, cluster, file: shown(resource.origin.file) })),
    );
    return [...groupBy(placed, ({ cluster }) => cluster.name).values()].flatMap((group) => placementTable(group) ?? []);
  });
  const failures = [...unopened, ...analyses.flatMap((analysis) => analysis.failures)].map((failure) => ({ ...failure, file: failure.file && shown(failure.file) }));
  const unchecked = analyses.flatMap((analysis) => analysis.unchecked);
  const notes = unchecked.map(({ file, reason }) => `${shown(file)}: not fully read: ${reason}`);
  if (tables.length === 0) notes.push("No workloads found.");
  printNotesAndFailures({ notes, failures });
  if (tables.length > 0 && tables.every(({ pools }) => pools.length === 0)) {
    throw new UsageError("no node pools are declared: save kubectl get nodes -o yaml and pass it with --nodes, or list nodes in the config");
  }
  process.stdout.write(PLACEMENT_FORMATS[flags.format](tables));
  return failures.length > 0 ? 2 : 0;
}
