import { editObstacle } from "../editor/index.js";
import type { Provenance } from "../kube/resource.js";
import { type Edit, prefixEdit, remove, type ValueEdit } from "../model/edit.js";
import type { Path } from "../model/value.js";
import { allowance } from "../support/allowance.js";
import { addDocuments } from "./add-documents.js";
import type { Draft } from "./draft.js";
import { GENERATED_REASON } from "./generated.js";
import { isolateItem } from "./list-items.js";
import type { Origin, Place, Underline } from "./origin.js";
import type { SourceDocument } from "./source-document.js";

export type Setting = Pick<Provenance, "scope" | "release" | "defaultNamespace" | "partial" | "variantOf">;

/** Characters of one document. A trial can cost as much as a reading; without one, the proof finds the obstacle. */
const mayTryEdits = allowance<SourceDocument>(10_000_000);

/** The origin of an object that is read from a plain file or a raw template. */
export class TextOrigin implements Origin {
  readonly file: string;
  readonly via: "plain" | "template";
  readonly scope: string;
  readonly release: string | undefined;
  readonly defaultNamespace: string | undefined;
  readonly partial: boolean | undefined;
  readonly variantOf: object | undefined;
  private narrowest: { document: SourceDocument; path: Path } | undefined;

  constructor(
    readonly document: SourceDocument,
    /** Where the object sits in the document: empty, or its place in a List. */
    readonly objectPath: Path,
    setting: Setting,
  ) {
    this.file = document.file.path;
    this.via = document.yaml.template ? "template" : "plain";
    this.scope = setting.scope;
    this.release = setting.release;
    this.defaultNamespace = setting.defaultNamespace;
    this.partial = setting.partial;
    this.variantOf = setting.variantOf;
  }

  get offset(): number {
    return this.document.offset;
  }

  written(path: Path): string | undefined {
    const home = this.home();
    return home.document.written([...home.path, ...path]);
  }

  conditionsAt(path: Path): readonly number[] {
    return this.document.conditionsAt([...this.objectPath, ...path]);
  }

  conditional(path: Path): boolean {
    const shared = this.conditionsAt(["kind"]);
    return this.conditionsAt(path).some((condition) => !shared.includes(condition));
  }

  conditionText(): string {
    if (this.conditionsAt(["kind"]).length === 0) return "";
    const { file, start } = this.locate(["kind"]);
    return (
      file.text
        .slice(0, start)
        .match(/\{[{%]-?\s*(else |el)?if\b.*/g)
        ?.join("\n") ?? ""
    );
  }

  locate(path: Path, underline?: Underline): Place {
    const home = this.home();
    return home.document.locate([...home.path, ...path], underline);
  }

  obstacle(edits: readonly Edit[], fault: Path): string | undefined {
    const { document, path } = this.home();
    const changes = valueEdits(edits, path);
    if (changes.length === 0) return undefined;
    if (document.generated) return GENERATED_REASON;
    if (!mayTryEdits(document, document.yaml.text.length)) return undefined;
    const faultAt = document.rangeOf([...path, ...fault]).start;
    return editObstacle(document.yaml, changes, { tree: document.tree(), faultAt });
  }

  mend(edits: readonly Edit[], fault: Path, draft: Draft): void {
    if (edits.some(({ op }) => op === "removeDocument")) {
      if (this.objectPath.length > 0) draft.edit(this.document, [remove(this.objectPath)]);
      else draft.remove(this.document);
      return;
    }
    const added = edits.flatMap((edit) => (edit.op === "addDocument" ? [edit.value] : []));
    if (added.length > 0) addDocuments(draft, this.document, this.objectPath, added);
    if (added.length === edits.length) return;
    const { document, path } = this.home();
    draft.edit(document, valueEdits(edits, path), [...path, ...fault]);
  }

  /** The smallest document that holds the object. */
  private home(): { document: SourceDocument; path: Path } {
    const [, index, nested] = this.objectPath;
    const isItem = typeof index === "number" && nested === undefined;
    this.narrowest ??= (isItem && isolateItem(this.document, index)) || {
      document: this.document,
      path: this.objectPath,
    };
    return this.narrowest;
  }
}

/** The edits that change the object itself, with paths from the root of its document. */
export function valueEdits(edits: readonly Edit[], objectPath: Path): ValueEdit[] {
  return edits.flatMap((edit) => ("path" in edit ? [prefixEdit(edit, objectPath)] : []));
}
