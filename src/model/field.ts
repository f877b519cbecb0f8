import { hasPlaceholder, maskPlaceholders } from "./placeholder.js";
import { childOf, HOLE, isMap, isOpen, type Path, type PathSegment, Unknown, type Value } from "./value.js";

/** What a field needs to know about the object that it is part of. */
export interface FieldOwner {
  readonly kind: string | undefined;
  /** False when no collection in the object can be open, which spares a look-up on every missing field. */
  readonly mayBeOpen: boolean;
  /** A patch: every collection is open, and a null deletes something that cannot be seen. */
  readonly partial: boolean;
  written(path: Path): string | undefined;
}

const MAX_SHOWN_LENGTH = 80;

/**
 * A read-only view of one place in an object, whether or not anything is written there.
 *
 * Each question is answered only when the answer is certain. `string`, `number` and `boolean` are undefined unless
 * the value is known and of that type, so undefined never means "missing": only `absent` says that. A finding on an
 * unknown field is dropped by the engine.
 */
export class Field<Owner extends FieldOwner = FieldOwner> {
  constructor(
    readonly resource: Owner,
    /** The value as parsed: undefined where nothing is written, and possibly holding `Unknown`s. */
    readonly raw: Value | undefined,
    readonly parent?: Field<Owner>,
    readonly key?: PathSegment,
  ) {}

  get path(): Path {
    const path: PathSegment[] = [];
    for (let field: Field<Owner> | undefined = this; field?.key !== undefined; field = field.parent) {
      path.push(field.key);
    }
    return path.reverse();
  }

  at(...path: Path): Field<Owner> {
    let field: Field<Owner> = this;
    for (const key of path) field = new Field(this.resource, childOf(field.raw, key), field, key);
    return field;
  }

  /** Something other than null is written here, though its value may be unknown. */
  get present(): boolean {
    return this.raw !== undefined && this.raw !== null;
  }

  /** Certainly unset: missing or null, with no template or patch that could supply it. */
  get absent(): boolean {
    return !this.present && !this.unknown;
  }

  /** A template expression, a placeholder such as `${VAR}`, or something that an open or unknown parent may supply. */
  get unknown(): boolean {
    const { raw, parent } = this;
    if (raw === undefined) return parent !== undefined && (parent.open || parent.unknown);
    if (raw === null) return this.resource.partial;
    return typeof raw === "string" ? hasPlaceholder(raw) : raw instanceof Unknown;
  }

  /** A collection that may hold more than it shows. */
  get open(): boolean {
    const { mayBeOpen, partial } = this.resource;
    return partial ? this.isMap || this.isList : mayBeOpen && isOpen(this.raw);
  }

  /** Neither unknown nor open: what `items` or `entries` lack is absent. */
  get closed(): boolean {
    return !this.unknown && !this.open;
  }

  /** Closed at every depth, so that `raw` is the whole truth. */
  get certain(): boolean {
    return this.closed && this.children().every((child) => child.certain);
  }

  get isMap(): boolean {
    return isMap(this.raw);
  }

  get isList(): boolean {
    return Array.isArray(this.raw);
  }

  get string(): string | undefined {
    return typeof this.raw === "string" && !hasPlaceholder(this.raw) ? this.raw : undefined;
  }

  get number(): number | undefined {
    return typeof this.raw === "number" ? this.raw : undefined;
  }

  get boolean(): boolean | undefined {
    return typeof this.raw === "boolean" ? this.raw : undefined;
  }

  /** The string, or the default where the server sees none: absent or empty. Undefined means "cannot tell". */
  stringOr(fallback: string): string | undefined {
    return this.absent || this.raw === "" ? fallback : this.string;
  }

  numberOr(fallback: number): number | undefined {
    return this.absent ? fallback : this.number;
  }

  booleanOr(fallback: boolean): boolean | undefined {
    return this.absent ? fallback : this.boolean;
  }

  /** A string's literal parts, with a HOLE for each expression or placeholder. */
  get pattern(): string | undefined {
    const text = this.raw instanceof Unknown ? this.raw.text : this.raw;
    return typeof text === "string" ? maskPlaceholders(text) : undefined;
  }

  /** A scalar's source text without quotes: `yes` or `0644` where the value is true or 420. It re-reads the document. */
  get written(): string | undefined {
    return this.resource.written(this.path);
  }

  /** The value for use in a message: quoted, shortened, and withheld if it is a Secret's. */
  get shown(): string {
    if (this.resource.kind === "Secret" && /^(data|stringData)$/.test(String(this.path[0]))) return "the value";
    if (this.isMap || this.isList) return this.isMap ? "a map" : "a list";
    const text = this.raw instanceof Unknown ? this.raw.text.replaceAll(HOLE, "…") : (this.raw ?? null);
    if (typeof text !== "string") return String(text);
    return JSON.stringify(text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text);
  }

  /** The items that a list shows; none for anything else. Ask `closed` before concluding that one is missing. */
  items(): Field<Owner>[] {
    return Array.isArray(this.raw) ? this.raw.map((item, index) => new Field(this.resource, item, this, index)) : [];
  }

  /** The entries that a map shows; none for anything else. Ask `closed` before concluding that one is missing. */
  entries(): [key: string, value: Field<Owner>][] {
    const map = this.raw;
    return isMap(map) ? Object.keys(map).map((key) => [key, new Field(this.resource, map[key], this, key)]) : [];
  }

  children(): Field<Owner>[] {
    return this.isList ? this.items() : this.entries().map(([, value]) => value);
  }
}
