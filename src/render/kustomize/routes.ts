import { applyEdits } from "../../model/apply-edits.js";
import { append, Declined, move, remove, set, type ValueEdit } from "../../model/edit.js";
import { isMap, type Path, sameValue, type Value } from "../../model/value.js";
import { agrees, follow } from "./align.js";
import type { BuiltObject } from "./built-object.js";
import type { Change } from "./changes.js";
import { followStep, isIdentity, type Mention } from "./follow-step.js";
import { formatImage, IMAGE_PARTS, IMAGE_SETTINGS, parseImage, type Retagged } from "./images.js";
import { inSourceTerms, type SourceNames, withoutAffixes } from "./source-terms.js";
import { pointerOf, toPointer } from "./steps.js";
import { variablesIn } from "./substitute.js";

const COMPUTED = "Kustomize computes the value, so no edit can be carried over.";
const REMOTE = "It comes from a remote base, so mend it there or with a patch.";

/**
 * Where to make an edit: in the step that last set the field, in every step that writes it, or in the object's last
 * patch, over what the others write.
 */
export const STRATEGIES = ["setter", "everyWriter", "lastPatch"] as const;
type Strategy = (typeof STRATEGIES)[number];

/** Turns edits of a built object into changes of its sources. Each method throws Declined where there is no way. */
export class Router {
  constructor(
    private readonly object: BuiltObject,
    private readonly names: SourceNames,
  ) {}

  changesFor(edits: readonly ValueEdit[], strategy: Strategy): Change[] {
    return edits.flatMap((edit) => this.narrowed(edit)).flatMap((edit) => this.route(edit, strategy));
  }

  /** The parts of a map may come from different steps, so only those that differ are set. */
  narrowed(edit: ValueEdit): ValueEdit[] {
    const old = this.object.at(edit.path);
    if (edit.op === "replace" && typeof old === "string")
      return [set(edit.path, applyEdits(old, [{ ...edit, path: [] }]))];
    if (edit.op !== "set" || !isMap(edit.value) || !isMap(old)) return [edit];
    const { path, value } = edit;
    const changed = Object.entries(value).filter(([key, child]) => !sameValue(old[key], child));
    return [
      ...changed.flatMap(([key, child]) => this.narrowed(set([...path, key], child))),
      ...Object.keys(old).flatMap((key) => (Object.hasOwn(value, key) ? [] : [remove([...path, key])])),
    ];
  }

  private route(edit: ValueEdit, strategy: Strategy): Change[] {
    const { object } = this;
    if (object.replacementOf(edit.path))
      throw new Declined("A replacement copies the value here, so mend it at its source.");
    if (strategy === "lastPatch") return this.override(edit);
    const setter = object.setterOf(edit.path);
    const retagged = edit.op === "set" && typeof edit.value === "string" && object.retaggingOf(edit.path);
    if (retagged) return retagging(String(edit.value), retagged, setter);
    const writers = strategy === "everyWriter" ? this.writersOf(edit) : [];
    return (writers.length > 0 ? writers : [setter]).flatMap((mention) => this.changeIn(mention, edit));
  }

  /** A new value goes only where the old one is, while a key is renamed or removed wherever it would show through. */
  private writersOf({ op, path }: ValueEdit): Mention[] {
    const { object } = this;
    const holders = object.mentionsOf(path).filter(({ rest, deletes }) => rest.length === 0 && !deletes);
    if (op !== "set") return op === "append" ? holders.slice(0, 1) : holders;
    const old = object.setterOf(path).at.value;
    const patches = isIdentity(path)
      ? object.lineage.steps.filter(({ type, target }) => type === "merge" && !target)
      : [];
    const naming = patches.map((step) => ({ step, ...follow(path, object.value, step.at) }));
    return [...holders, ...naming].filter(({ at, rest }) => rest.length === 0 && sameValue(at.value, old));
  }

  private changeIn(mention: Mention, edit: ValueEdit): Change[] {
    const { step, at, rest, keyIn } = mention;
    if (step.type === "remote") throw new Declined(REMOTE);
    if (mention.deletes && step.type === "operation") throw new Declined("A JSON patch removes this field on purpose.");
    if (step.type === "generator" && /^(binaryD|d)ata$/.test(String(edit.path[0])))
      return generatorChange(mention, edit);
    if (keyIn && edit.op !== "set" && edit.op !== "append") return operationChange(mention, edit);
    const path = [...at.path, ...rest];
    switch (edit.op) {
      case "set":
        return this.setting(mention, edit.path, edit.value);
      case "append":
        return [{ at, edit: append(path, this.translated(edit.value, edit.path, mention)) }];
      case "move":
        return this.moving(mention, edit.path, edit.to);
      default:
        return [{ at, edit: { ...edit, path } }];
    }
  }

  private setting(mention: Mention, path: Path, value: Value): Change[] {
    const { at, rest } = mention;
    const built = this.object.at(path);
    const isComputed = rest.length === 0 && at.string !== undefined && !agrees(built, at.value);
    const variables = isComputed && this.object.fluxSpec ? variablesIn(at.string ?? "", this.object.fluxSpec) : [];
    const [source = at] = variables;
    const translated = this.translated(value, path, mention);
    const inner = isComputed && withoutAffixes(String(value), String(built), source.string ?? "");
    if (variables.length > 0 && (!inner || variables.length > 1)) throw new Declined(COMPUTED);
    if (inner) return [{ at: source, edit: set(source.path, inner) }];
    const write = (text: Value) => ({ at, edit: set([...at.path, ...rest], text) });
    // To Kustomize `yes` is a string, so it must be spelt anew although it reads as the value wanted.
    return rest.length === 0 && sameValue(at.value, translated)
      ? [write(null), write(translated)]
      : [write(translated)];
  }

  private moving(mention: Mention, from: Path, to: Path): Change[] {
    const { step, at, rest } = mention;
    const target = followStep(step, to, this.object.value);
    const source = [...at.path, ...rest];
    if (target) return [{ at, edit: move(source, [...target.at.path, ...target.rest]) }];
    return [{ at, edit: remove(source) }, ...this.route(set(to, this.object.at(from) ?? null), "setter")];
  }

  private override(edit: ValueEdit): Change[] {
    const step = this.object.lineage.steps.findLast(({ type }) => type === "merge" || type === "operation");
    const mention = step?.type === "merge" ? followStep(step, edit.path, this.object.value) : undefined;
    if (mention && edit.op === "remove") return this.setting(mention, edit.path, null);
    if (mention) return this.changeIn(mention, edit);
    if (step?.type !== "operation" || edit.op === "rename" || edit.op === "move") throw new Declined(COMPUTED);
    const isNewList = edit.op === "append" && this.object.at(edit.path) === undefined;
    const path = toPointer(edit.op === "append" && !isNewList ? [...edit.path, "-"] : edit.path);
    const value =
      "value" in edit ? this.translated(isNewList ? [edit.value] : edit.value, edit.path, { step }) : undefined;
    const op = edit.op === "set" && this.object.at(edit.path) !== undefined ? "replace" : "add";
    const operation: Value = value === undefined ? { op: "remove", path } : { op, path, value };
    return [{ at: step.at, edit: append(step.at.path.slice(0, -1), operation) }];
  }

  private translated(value: Value, path: Path, { step }: Pick<Mention, "step">): Value {
    return inSourceTerms(value, path, step, this.object, this.names);
  }
}

/** Each part of an image is changed where that part was set. */
function retagging(wanted: string, { image, setBy }: Retagged, setter: Mention): Change[] {
  const next = parseImage(wanted);
  const changed = IMAGE_PARTS.filter((part) => next[part] !== image[part]);
  const inEntries = changed.flatMap((part) => {
    // An entry finds its image by name, so a new name has to be that entry's too.
    const entry = setBy[part] ?? (part === "name" ? setBy.tag : undefined);
    const [at, text] = [entry?.setting(IMAGE_SETTINGS[part]), next[part]];
    return at ? [{ at, edit: text === undefined ? remove(at.path) : set(at.path, text) }] : [];
  });
  if (inEntries.length === changed.length) return inEntries;
  const written = formatImage({ ...next, name: parseImage(setter.at.string ?? "").name });
  return [...inEntries, { at: setter.at, edit: set(setter.at.path, written) }];
}

/** The key of the field is the end of an operation's pointer. */
function operationChange({ step: { at } }: Mention, edit: ValueEdit): Change[] {
  if (edit.op === "remove") return [{ at, edit: remove(at.path) }];
  const parent = pointerOf(at).slice(0, -1);
  const keys = edit.op === "rename" ? [...parent, edit.key] : edit.op === "move" && edit.to;
  if (!keys) throw new Declined(COMPUTED);
  return [{ at, edit: set([...at.path, "path"], toPointer(keys)) }];
}

/** A generator writes `key=value`, or `key=file`, or a file alone whose name is the key. */
function generatorChange({ at, keyIn }: Mention, edit: ValueEdit): Change[] {
  const list = keyIn?.path.at(-2);
  const source = at.string?.replace(/^[^=]*=/, "");
  if (edit.op === "remove" && (list === "literals" || list === "files")) return [{ at, edit: remove(at.path) }];
  if (edit.op === "rename" && (list === "literals" || list === "files"))
    return [{ at, edit: set(at.path, `${edit.key}=${source}`) }];
  if (edit.op === "set" && list === "literals")
    return [{ at, edit: set(at.path, `${edit.path.at(-1)}=${edit.value}`) }];
  throw new Declined(COMPUTED);
}
