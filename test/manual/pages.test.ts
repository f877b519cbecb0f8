import { expect, it } from "vitest";
import { lint } from "../../src/index.js";
import { kubemend, read } from "../support/cli.js";
import { ROOT } from "../support/requirements.js";
import { scratch } from "../support/scratch.js";

const blocksOf = (page, language) =>
  [...read(ROOT, page).matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "gm"))].map(([, text]) => text);

it("the README shows what the command prints", () => {
  const [, args, output] = /^\$ kubemend (.*)\n([\s\S]*)/.exec(blocksOf("README.md", "console")[0]);
  expect(kubemend(ROOT, args.split(" ")).stdout).toBe(output);
});

it("the config on the configuration page loads, and its suppressions name rules", async () => {
  const [config, suppressed] = blocksOf("docs/configuration.md", "yaml");
  const { findings, failures } = await lint({ cwd: scratch({ ".kubemend.yaml": config, "job.yaml": suppressed }) });
  expect(failures).toEqual([]);
  expect(findings.filter(({ rule }) => /^(removed-api|unknown-suppression)$/.test(rule))).toEqual([]);
});

it("the configuration page names every key", () => {
  const { properties } = JSON.parse(read(ROOT, "schemas/config.schema.json"));
  const page = read(ROOT, "docs/configuration.md");
  expect(Object.keys(properties).filter((key) => !new RegExp(`[\`\n]${key}[\`.:]`).test(page))).toEqual([]);
});
