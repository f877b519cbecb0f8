import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "./requirements.js";

/**
 * A project outside the checkout that has the packed package installed, as `npm run build` last left it.
 * The caller must `remove` it.
 */
export function installPacked() {
  if (!existsSync(join(ROOT, "dist"))) throw new Error("run `npm run build` first");
  const folder = mkdtempSync(join(tmpdir(), "kubemend-packed-"));
  const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, stdio: "pipe" });
  npm(ROOT, "pack", "--ignore-scripts", "--pack-destination", folder);
  const [tarball] = readdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }\n');
  npm(folder, "install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`);
  return {
    folder,
    bin: join(folder, "node_modules/.bin/kubemend"),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
