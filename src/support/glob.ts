import { lazyModule } from "./lazy.js";

const minimatch = lazyModule<typeof import("minimatch")>("minimatch");

/** Matches a name or a relative path against any of the globs. */
export function globMatcher(globs: readonly string[]): (text: string) => boolean {
  const compiled = globs.map((glob) => new (minimatch().Minimatch)(glob, { dot: true, nonegate: true }));
  return (text) => compiled.some((glob) => glob.match(text));
}

/** Like `globMatcher`, but a glob that matches a folder takes everything under it. */
export function pathMatcher(globs: readonly string[]): (relativePath: string) => boolean {
  const tidy = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, ""));
  return globMatcher(tidy.flatMap((glob) => (glob === "." || glob === "" ? ["**"] : [glob, `${glob}/**`])));
}

export function hasGlobSyntax(text: string): boolean {
  return /[*?[{]/.test(text);
}
