import type { FileStore } from "../../files/file-store.js";
import { isWithin } from "../../files/paths.js";
import { applyEdits } from "../../model/apply-edits.js";
import { Declined, type ValueEdit } from "../../model/edit.js";
import { type Path, sameValue, startsWithPath, type Value, type ValueMap, valueAt } from "../../model/value.js";
import { Deferred, type Draft } from "../../sources/draft.js";
import { groupBy } from "../../support/collections.js";
import { lazy } from "../../support/lazy.js";
import { type Difference, differences, exceptUnstable } from "../compare.js";
import { pathsOf } from "./changes.js";
import { loadChart } from "./chart.js";
import { problemOf } from "./helm-error.js";
import { isCrdFile, type Output, splitOutput } from "./output.js";
import { type Job, runHelm } from "./run-helm.js";

/** A whole render as one value: the documents of each source file, by Helm's name for it. */
type Render = ValueMap;

const UNPROVED = "The chart would not render the intended result, so it was left alone.";
const REMEMBERED_RENDERS = 3;

/** Proves fixes of one release by rendering it again. */
export class Prover {
  private readonly original: () => Render;
  /** The render after one fix is the one before the next. */
  private recent: { changes: string; render: Render }[] = [];

  constructor(
    private readonly job: Job,
    outputs: readonly Output[],
  ) {
    this.original = lazy(() => renderOf(outputs));
  }

  /** Runs `change` on the draft, and requires that to make these edits. Their paths start with a source and an index. */
  async proveEdits(edits: readonly ValueEdit[], draft: Draft, change: () => void): Promise<void> {
    const earlier = draft.store();
    const before = await this.render(earlier);
    if (before !== this.original() && edits.some(({ path }) => hasMoved(this.original(), before, path)))
      throw new Deferred();
    const expected = applyEdits(before, edits);
    change();
    const after = await this.render(draft.store());
    const paths = edits.flatMap(pathsOf);
    // To the server, a key that it does not know is there even when it holds null.
    if (paths.some((path) => valueAt(expected, path) === undefined && valueAt(after, path) === null)) {
      throw new Declined(UNPROVED);
    }

    const intended = differences(before, expected);
    const stray = differences(expected, after).filter((found) => !isSideEffect(found, paths, intended));
    if (stray.length === 0) return;
    // The two renders without the fix enclose the one with it, so a clock that moved in between shows as well.
    const unstable = differences(before, await this.renderAfresh(earlier));
    const noise = unstable.filter((found) => !paths.some((path) => startsWithPath(path, found.path)));
    if (exceptUnstable(stray, noise).length > 0) throw new Declined(UNPROVED);
  }

  /** Runs `change` on the draft, and requires the render to hold that many more documents. */
  async proveCount(more: number, draft: Draft, change: () => void): Promise<void> {
    const before = countOf(await this.render(draft.store()));
    change();
    if (countOf(await this.render(draft.store())) !== before + more) throw new Declined(UNPROVED);
  }

  private async render(store: FileStore): Promise<Render> {
    const changes = this.changesIn(store);
    if (changes === this.changesIn(this.job.store)) return this.original();
    const render = this.recent.find((known) => known.changes === changes)?.render ?? (await this.renderAfresh(store));
    this.recent = [{ changes, render }, ...this.recent.filter((known) => known.render !== render)].slice(
      0,
      REMEMBERED_RENDERS,
    );
    return render;
  }

  private async renderAfresh(store: FileStore): Promise<Render> {
    const { release } = this.job;
    const { chart, files } = loadChart(release.chartFolder, store);
    const run = await runHelm({ ...this.job, store }, files);
    if (run.status === "succeeded") return renderOf(splitOutput(run.stdout));
    throw new Declined(`With the edit, ${problemOf(run, release, chart).message}.`);
  }

  private changesIn({ overlay }: FileStore): string {
    const inputs = [this.job.release.chartFolder, ...this.job.release.valuesFiles];
    const own = [...overlay].filter(([path]) => inputs.some((input) => isWithin(path, input)));
    return JSON.stringify(own.map(([path, file]) => [path, file?.text]));
  }
}

function renderOf(outputs: readonly Output[]): Render {
  const contentOf = ({ source, text, document }: Output): Value =>
    isCrdFile(source) ? text : (document().value ?? null);
  return Object.fromEntries(
    [...groupBy(outputs, ({ source }) => source)].map(([source, own]) => [source, own.map(contentOf)]),
  );
}

function countOf(render: Render): number {
  return Object.values(render).flatMap((documents) => (documents as Value[]).filter((value) => value !== null)).length;
}

/** Whether an earlier fix has changed the field, or renumbered a list on the way to it. */
function hasMoved(original: Render, current: Render, path: Path): boolean {
  const lengthOf = (value: Value | undefined) => (Array.isArray(value) ? value.length : undefined);
  const renumbered = path.some((_, depth) => {
    const parent = path.slice(0, depth);
    return lengthOf(valueAt(original, parent)) !== lengthOf(valueAt(current, parent));
  });
  return renumbered || !sameValue(valueAt(original, path), valueAt(current, path));
}

/**
 * The edited text may feed other fields: of other objects, where the engine looks for new faults, or of the same one,
 * as a second copy of the change or a checksum. It may not add or remove objects.
 */
function isSideEffect(
  { path, before, after }: Difference,
  edited: readonly Path[],
  intended: readonly Difference[],
): boolean {
  if (path.length <= 2 || edited.some((own) => startsWithPath(own, path) || startsWithPath(path, own))) return false;
  if (!edited.some((own) => startsWithPath(path, own.slice(0, 2)))) return true;
  if (typeof before === "string" && typeof after === "string") return true;
  return intended.some((change) => sameValue(change.after, after));
}
