import { Command, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { FORMATS } from "../report/formats.js";
import { type LintFlags, lintCommand } from "./commands/lint.js";
import type { RulesFlags } from "./commands/rules.js";

const repeatable = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

/** Commander names a repeated flag in the singular. */
type Parsed<Flags> = Flags & { rule?: string[]; skipRule?: string[]; preset?: string[] };

/** The command line. Each action hands its exit code to `finish`. */
export function createProgram(finish: (exitCode: number) => void): Command {
  const program = new Command("kubemend")
    .description("Find the faults in Kubernetes manifests that break a cluster, and mend them.")
    .version(packageJson.version)
    .showHelpAfterError("Run with --help for usage.")
    .exitOverride();

  const lint = program
    .command("lint")
    .description("check manifests, templates, charts and kustomizations")
    .argument("[paths...]", "files, folders, globs, or - for standard input (default: .)")
    .optionsGroup("Fixing:")
    .option("--fix", "apply safe fixes, and report what remains")
    .option("--unsafe-fixes", "with --fix or --diff: also fixes that rest on a guess")
    .option("--diff", "print the fixes as a patch for git apply, and write nothing")
    .optionsGroup("Reporting:")
    .addOption(new Option("--format <name>", "the report's format").choices(Object.keys(FORMATS)).default("text"))
    .option("--output-file <file>", "write the report to a file")
    .addOption(
      new Option(
        "--fail-on <level>",
        "the lowest severity that gives exit 1; warning unless config says otherwise",
      ).choices(["error", "warning", "never"]),
    )
    .optionsGroup("Rules:")
    .option("--rule <id>", "run only this rule (repeatable)", repeatable)
    .option("--skip-rule <id>", "do not run this rule (repeatable)", repeatable)
    .option("--preset <name>", "turn on a set of rules, such as pod-security-baseline (repeatable)", repeatable)
    .option("--allow-plugins", "load the plugins that config names; they are code");
  withProjectFlags(lint)
    .addHelpText(
      "after",
      "\nExit codes: 0 nothing at or above --fail-on remains, 1 something does, 2 the job could not be done.",
    )
    .action(async (paths: string[], flags: Parsed<LintFlags>) =>
      finish(
        await lintCommand(paths, { ...flags, rules: flags.rule, skipRules: flags.skipRule, presets: flags.preset }),
      ),
    );

  withRuleSourceFlags(program.command("rules"))
    .description("list the rules")
    .addOption(new Option("--format <name>", "the list's format").choices(["text", "json"]).default("text"))
    .action(async (flags: RulesFlags) => finish(await (await import("./commands/rules.js")).rulesCommand(flags)));

  withRuleSourceFlags(program.command("explain"))
    .description("say what a rule finds, why it matters and how it is fixed")
    .argument("<id>", "a rule's id")
    .action(async (id: string, flags: RulesFlags) =>
      finish(await (await import("./commands/rules.js")).explainCommand(id, flags)),
    );

  return program;
}

function withRuleSourceFlags(command: Command): Command {
  return command
    .option("--config <file>", "use this config instead of the nearest .kubemend.yaml")
    .option("--allow-plugins", "load the plugins that config names; they are code");
}

function withProjectFlags(command: Command): Command {
  return command
    .optionsGroup("Project and cluster:")
    .option("--config <file>", "use this config instead of the nearest .kubemend.yaml")
    .option("--root <dir>", "the folder that gives context")
    .option("--kubernetes-version <release>", "the release to judge for, such as 1.34")
    .option("--nodes <file>", "saved output of kubectl get nodes -o yaml (repeatable)", repeatable)
    .optionsGroup("Helm and Kustomize:")
    .option("--values <file>", "a Helm values file (repeatable)", repeatable)
    .option("--set <key=value>", "a Helm value (repeatable)", repeatable)
    .option("--allow-remote", "let Kustomize fetch remote bases");
}
