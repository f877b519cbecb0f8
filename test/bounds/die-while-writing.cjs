// Preloaded into the command, it kills the process halfway through writing its second fix.
const fs = require("node:fs");

const write = fs.writeFileSync;
let fixes = 0;
fs.writeFileSync = (path, text, options) => {
  const dies = String(path).startsWith(process.cwd()) && ++fixes === 2;
  write(path, dies ? text.slice(0, -4) : text, options);
  if (dies) process.kill(process.pid, "SIGKILL");
};
