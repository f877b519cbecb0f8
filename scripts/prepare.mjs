// npm runs this on `npm ci`, on `npm pack`, and in a bare clone when kubemend is installed from git.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// npm 10 runs this even for `npm pack --ignore-scripts`, which is meant to pack the build as it stands.
if (process.env.npm_command === "pack" && process.env.npm_config_ignore_scripts === "true") process.exit();

// Standard output is left to npm, since scripts read the tarball's name from it.
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

// Under a global install, which is what pre-commit does, npm does not put the build's dependencies here.
if (!existsSync("node_modules/tsx")) {
  run("npm ci --global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error");
}
run("npm run --silent build");
