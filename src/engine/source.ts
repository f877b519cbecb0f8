import { basename, dirname } from "node:path";
import type { ClusterMap, Facts } from "../cluster/facts.js";
import { type Project, STDIN_NAME } from "../discover/project.js";
import { type FileStore, UnreadableFile } from "../files/file-store.js";
import { isWithin, relativePath } from "../files/paths.js";
import type { SourceFile } from "../files/source-file.js";
import { fragmentOf, testFoldersAmong } from "../sources/fragments.js";
import { readFile } from "../sources/read-file.js";
import { emptyReading, type Reading } from "../sources/reading.js";
import type { RenderUnit } from "../sources/renderer.js";
import { pathMatcher } from "../support/glob.js";
import { lazy, memoize } from "../support/lazy.js";

/** A file or a render unit, which is read only once something needs it. */
export interface Source {
  readonly scope: string;
  readonly facts: Facts;
  /** Undefined for a unit that has not been rendered. */
  reading(): Reading | undefined;
  /** Whether the text may declare any of these kinds. It is asked only until the source has been read. */
  mayDeclare(kinds: readonly string[]): boolean;
  readonly isRead: boolean;
}

/** Keeps what has been read and rendered, so that a round of fixes pays only for what it changed. */
export class SourceCache {
  private readonly renders = new Map<string, { changes: (SourceFile | string)[]; reading: Reading }[]>();
  private readonly isTemplate: (path: string) => boolean;

  constructor(
    private readonly project: Project,
    readonly clusters: ClusterMap,
  ) {
    const { templates, folder } = project.config;
    const matches = templates?.length ? pathMatcher(templates) : undefined;
    this.isTemplate = (path) => matches?.(relativePath(folder, path)) ?? false;
  }

  readonly read = memoize((file: SourceFile): Reading => {
    const { templatePaths } = this.project.config;
    const scope = scopeOf(file.path);
    const fragment = fragmentOf(file, this.testFolders().has(scope));
    const template = this.isTemplate(file.path);
    return readFile(file, { scope, templatePaths, template, fragment, partial: fragment !== undefined });
  });

  private readonly testFolders = lazy(() => testFoldersAmong(this.project.files));

  rendered(unit: RenderUnit, store: FileStore): Reading | undefined {
    const changes = changesTo(unit, store);
    const same = (other: readonly unknown[]): boolean =>
      other.length === changes.length && other.every((change, i) => change === changes[i]);
    return this.renders.get(unit.id)?.find((render) => same(render.changes))?.reading;
  }

  async render(unit: RenderUnit, store: FileStore, release: number): Promise<void> {
    if (this.rendered(unit, store)) return;
    const reading = await unit.render(store, release);
    // The first render is the unfixed tree, and the last few are the rounds under way.
    const [first, ...later] = [...(this.renders.get(unit.id) ?? []), { changes: changesTo(unit, store), reading }];
    this.renders.set(unit.id, first ? [first, ...later.slice(-3)] : []);
  }
}

function changesTo(unit: RenderUnit, store: FileStore): (SourceFile | string)[] {
  return [...store.overlay].filter(([path]) => isInputOf(unit, path)).map(([path, file]) => file ?? path);
}

function isInputOf(unit: RenderUnit, path: string): boolean {
  return unit.inputs.some((input) => isWithin(path, input));
}

/** What is piped in has no folder, so nothing on disk is near it. */
function scopeOf(path: string): string {
  return basename(path) === STDIN_NAME ? path : dirname(path);
}

export class FileSource implements Source {
  readonly scope: string;
  readonly facts: Facts;
  private result: Reading | undefined;

  constructor(
    readonly path: string,
    private readonly store: FileStore,
    private readonly cache: SourceCache,
  ) {
    this.scope = scopeOf(path);
    this.facts = cache.clusters.factsFor(path);
  }

  get isRead(): boolean {
    return this.result !== undefined;
  }

  reading(): Reading {
    try {
      this.result ??= this.cache.read(this.store.read(this.path));
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      this.result = { ...emptyReading(), failures: [{ file: this.path, message: `cannot be read: ${error.message}` }] };
    }
    return this.result;
  }

  mayDeclare(kinds: readonly string[]): boolean {
    const file = this.store.tryRead(this.path);
    const written = file && kindsWrittenIn(file);
    return written !== undefined && (written.has("") || kinds.some((kind) => written.has(kind)));
  }
}

/** Every word after a `kind` key. The empty word stands for one that an alias, anchor or tag hides. */
const kindsWrittenIn = memoize((file: SourceFile): ReadonlySet<string> => {
  const kinds = new Set<string>();
  for (const [, kind = ""] of file.text.matchAll(/kind["']?\s*:\s*["']?(\w+|(?=[*&!#|>]))/g)) {
    kinds.add(kind);
    if (kind !== "List" && kind.endsWith("List")) kinds.add(kind.slice(0, -"List".length));
  }
  return kinds;
});

export class UnitSource implements Source {
  readonly scope: string;
  readonly facts: Facts;
  private result: Reading | undefined;

  constructor(
    readonly unit: RenderUnit,
    private readonly project: Project,
    private readonly cache: SourceCache,
  ) {
    this.scope = unit.scope;
    this.facts = cache.clusters.factsFor(unit.anchor, unit.cluster);
    this.result = cache.rendered(unit, project.store);
  }

  get isRead(): boolean {
    return this.result !== undefined;
  }

  reading(): Reading | undefined {
    return this.result;
  }

  async render(): Promise<void> {
    await this.cache.render(this.unit, this.project.store, this.facts.release);
    this.result = this.cache.rendered(this.unit, this.project.store);
  }

  /** A kind may come from a values file or a generator, so any mention of the word counts. */
  mayDeclare(kinds: readonly string[]): boolean {
    const word = new RegExp(kinds.map((kind) => kind.replace(/\W/g, "\\$&")).join("|"), "i");
    return this.inputTexts().some((text) => word.test(text));
  }

  private readonly inputTexts = lazy(() =>
    this.project.files
      .filter((path) => isInputOf(this.unit, path))
      .map((path) => this.project.store.tryRead(path)?.text ?? ""),
  );
}
