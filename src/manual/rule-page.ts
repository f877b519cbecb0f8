import { BUILT_IN_RULES } from "../../rules/registry.js";
import type { Finding } from "../model/report.js";
import { filePatch } from "../report/patch.js";
import type { Rule } from "../rule/definition.js";
import { unique } from "../support/collections.js";
import { dedent } from "../support/dedent.js";
import { lazyModule } from "../support/lazy.js";
import { listWords } from "../support/words.js";
import { lintInMemory, namedFiles, SOLE_FILE } from "../testing/lint-in-memory.js";

const yaml = lazyModule<typeof import("yaml")>("yaml");

/** A rule's page in Markdown. The example's findings and fix come from running the rule, so they cannot go stale. */
export async function rulePage(rule: Rule): Promise<string> {
  const sections = [`# ${rule.id}`, rule.summary, factsAbout(rule), dedent(rule.why).trim(), ...optionsOf(rule)];
  return `${[...unique(sections), ...(await exampleOf(rule))].join("\n\n")}\n`;
}

export function defaultState(rule: Rule): string {
  return rule.optIn ? "opt-in" : rule.severity;
}

function factsAbout(rule: Rule): string {
  const presets = Object.keys(rule.presets ?? {}).map((preset) => `\`${preset}\``);
  const state = rule.optIn ? "Off by default." : "On by default.";
  return [
    `Severity: ${rule.severity}.`,
    state,
    ...(presets.length > 0 ? [`Presets: ${listWords(presets)}.`] : []),
  ].join(" ");
}

function optionsOf(rule: Rule): string[] {
  // The engine sets `explicit` itself.
  const options = Object.entries(("options" in rule && rule.options?.defaults) || {}).filter(
    ([name, value]) => name !== "explicit" && value !== undefined,
  );
  if (options.length === 0) return [];
  return [
    "## Default options",
    fenced("yaml", yaml().stringify({ rules: { [rule.id]: { options: Object.fromEntries(options) } } })),
  ];
}

async function exampleOf(rule: Rule): Promise<string[]> {
  if (rule.example === undefined) return [];
  const files = namedFiles(rule.example);
  const rules = unique([...BUILT_IN_RULES, rule]);
  const options = { config: rule.exampleConfig, only: [rule.id] };
  const { findings } = (await lintInMemory(rules, files, options)).report;
  const { outcome } = await lintInMemory(rules, files, { ...options, fix: "unsafe" });
  const patch = outcome.changes
    .map((change) => filePatch(SOLE_FILE, change, 2).replace(/^---.*\n\+\+\+.*\n/, ""))
    .join("");
  const named = Object.keys(files).length > 1;

  return [
    "## Example",
    ...(rule.exampleConfig ? ["With this config:", fenced("yaml", yaml().stringify(rule.exampleConfig))] : []),
    ...Object.entries(files).flatMap(([name, text]) => [...(named ? [`\`${name}\`:`] : []), fenced("yaml", text)]),
    fenced("text", findings.map((finding) => describe(finding, named)).join("\n")),
    ...(patch
      ? [
          findings.some(({ fix }) => fix?.safety === "unsafe") ? "With `--fix --unsafe-fixes`:" : "With `--fix`:",
          fenced("diff", patch),
        ]
      : []),
  ];
}

function describe({ file, line, message, fix, noFix }: Finding, named: boolean): string {
  const remedy = !fix ? `no fix: ${noFix}` : fix.risk ? `unsafe fix: ${fix.title}. ${fix.risk}` : `fix: ${fix.title}`;
  return `${named ? `${file}:` : "line "}${line}: ${message}\n  ${remedy}`;
}

function fenced(language: string, text: string): string {
  return `\`\`\`${language}\n${text.trimEnd()}\n\`\`\``;
}
