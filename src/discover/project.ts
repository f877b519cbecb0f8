import type { Config } from "../config/config.js";
import type { FileStore } from "../files/file-store.js";

export const STDIN_NAME = "<stdin>";

/** The files that are judged together, under one config. All paths are absolute. */
export interface Project {
  readonly root: string;
  readonly config: Config;
  readonly store: FileStore;
  /** Every file that may be a manifest, a values file or a patch, in order. They give context. */
  readonly files: readonly string[];
  /** The files that the caller's paths cover. They are what is reported and fixed. */
  readonly named: ReadonlySet<string>;
  /** The files and folders that the caller wrote out. */
  readonly given: ReadonlySet<string>;
  /** No file is written whose real path lies outside these folders. */
  readonly boundaries: readonly string[];
  /** Whether config leaves a file out. */
  ignores(path: string): boolean;
}
