import { fileURLToPath } from "node:url";

/** A file shipped with kubemend. This module and every bundle sit one folder below the package root. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}
