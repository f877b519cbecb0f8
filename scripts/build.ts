import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { packageFile } from "../src/package-file.js";
import { buildValidators } from "./build-validators.js";

const root = packageFile(".");
const shared: BuildOptions = { absWorkingDir: root, bundle: true, platform: "node", target: "node20", outdir: "dist" };

rmSync(packageFile("dist"), { recursive: true, force: true });
await Promise.all([
  buildValidators(),
  // One CommonJS file starts faster than a graph of modules.
  build({
    ...shared,
    entryPoints: { kubemend: "src/cli/main.ts" },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    define: { "import.meta.url": "moduleUrl" },
    banner: {
      js: '#!/usr/bin/env node\n"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;',
    },
  }),
  build({
    ...shared,
    entryPoints: ["src/index.ts", "src/testing.ts", "src/action.ts"],
    format: "esm",
    splitting: true,
    packages: "external",
  }),
]);
chmodSync(packageFile("dist/kubemend.cjs"), 0o755);
execFileSync(process.execPath, [packageFile("node_modules/typescript/bin/tsc"), "-p", "tsconfig.types.json"], {
  cwd: root,
  stdio: "inherit",
});
