import { SourceFile } from "../../files/source-file.js";
import { lineEnd, nextLineStart } from "../../model/text.js";
import { childOf, isMap, type Path, type Value } from "../../model/value.js";
import type { Place, Underline } from "../../sources/origin.js";
import { SourceDocument } from "../../sources/source-document.js";
import { memoize } from "../../support/lazy.js";
import { readYaml } from "../../yaml/read.js";

/** A place in a source document, with what is written there, if anything. */
export class Spot {
  constructor(
    readonly document: SourceDocument,
    readonly path: Path,
    readonly value: Value | undefined,
    /** For an inline patch, the string that holds its document. */
    readonly host?: Spot,
  ) {}

  get file(): string {
    return this.document.file.path;
  }

  get string(): string | undefined {
    return typeof this.value === "string" ? this.value : undefined;
  }

  at(...path: Path): Spot {
    return new Spot(this.document, [...this.path, ...path], path.reduce(childOf, this.value), this.host);
  }

  /** Kustomize reads its own settings in any case, so `Resources` counts too. */
  settings(name: string): Spot[] {
    const fold = (key: string) => key.toUpperCase().toLowerCase();
    return this.keys().flatMap((key) => (fold(key) === name.toLowerCase() ? [this.at(key)] : []));
  }

  setting(name: string): Spot {
    return this.settings(name).at(-1) ?? this.at(name);
  }

  keys(): string[] {
    return isMap(this.value) ? Object.keys(this.value) : [];
  }

  items(): Spot[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  written(): string | undefined {
    return this.document.written(this.path);
  }

  /** The documents that this string holds. None if it is only a word, such as a path. */
  inline(): Spot[] {
    return documentsIn(new SourceFile(this.file, this.string ?? ""))
      .filter(({ yaml }) => typeof yaml.value === "object")
      .map((document) => new Spot(document, [], document.yaml.value, this));
  }

  locate(underline?: Underline): Place {
    return this.inFile(this.document.locate(this.path, underline));
  }

  where(): { file: string; line: number } {
    const { file, start } = this.locate();
    return { file: file.path, line: file.position(start).line };
  }

  private inFile(place: Place): Place {
    return this.host ? this.host.inFile(this.host.placeOfPart(place)) : place;
  }

  /** A literal block has the lines of its string, indented. Any other style is reported as a whole. */
  private placeOfPart({ file: inner, start, end }: Place): Place {
    const whole = this.document.locate(this.path, "value");
    const { text } = whole.file;
    if (text[whole.start] !== "|") return whole;
    let line = whole.start;
    for (let left = inner.position(start).line; left > 0; left--) line = nextLineStart(text, line);
    const at = lineEnd(text, line) - (lineEnd(inner.text, start) - start);
    return { file: whole.file, start: at, end: at + end - start };
  }
}

export const documentsIn = memoize((file: SourceFile): SourceDocument[] =>
  readYaml(file.text).map(({ offset, document }) => new SourceDocument(file, offset, document)),
);

/** The top of each document that holds something. */
export const spotsIn = memoize((file: SourceFile): Spot[] =>
  documentsIn(file).flatMap((document) => (document.yaml.value ? [new Spot(document, [], document.yaml.value)] : [])),
);
