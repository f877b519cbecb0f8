// The yardstick: a process that finds the files and parses them with js-yaml, and does nothing else.
const { readdirSync, readFileSync } = require("node:fs");
const { loadAll } = require("js-yaml");

for (const name of readdirSync(".", { recursive: true })) {
  if (/\.ya?ml$/.test(name)) loadAll(readFileSync(name, "utf8"), () => {}, { json: true });
}
