import type { Field } from "../kube/resource.js";
import type { Value } from "../model/value.js";
import type { Schema } from "./schema.js";

/** A field of an object with the schema that describes it, and the same for each of its parents. */
export interface Place {
  readonly field: Field;
  readonly schema: Schema;
  readonly parent?: Place;
}

/** Keys that a map's schema does not have, in the order written. The place is the map. */
export interface UnknownKeys extends Place {
  readonly keys: readonly string[];
}

export interface Violation extends Place {
  /** Completes a sentence that starts with the field's name: "must be at least 1, not 0". */
  readonly demand: string;
  /** The nearest value that would do. */
  readonly nearest?: Value;
  /** The earlier list item that this one repeats. */
  readonly repeats?: Field;
}

/** The ways in which an object departs from its schema. */
export class Faults {
  readonly unknownKeys: UnknownKeys[] = [];
  readonly wrongTypes: Place[] = [];
  readonly missing: Place[] = [];
  readonly outsideEnum: Place[] = [];
  readonly violations: Violation[] = [];

  get count(): number {
    const { unknownKeys, wrongTypes, missing, outsideEnum, violations } = this;
    return unknownKeys.length + wrongTypes.length + missing.length + outsideEnum.length + violations.length;
  }
}
