import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { CONTROL_PLANE } from "../support/control-plane.js";
import { lintFiles } from "../support/lint-files.js";
import { describeWith, ROOT } from "../support/requirements.js";
import { EDGE_CASES } from "./edge-cases.js";
import { mutants, toYaml } from "./mutations.js";
import { useServer, VERDICT_RULES } from "./verdicts.js";

const COUNT = Number(process.env.MUTANTS ?? 400);
const SEED = Number(process.env.MUTANT_SEED ?? 1);
const SEEDS = join(ROOT, "test/fixtures/seeds");

/** Errors on objects that the server stores, but that certainly cannot work. */
const CANNOT_WORK = /so the container cannot start|the kubelet never starts/;

const seeds = readdirSync(SEEDS)
  .sort()
  .flatMap((name) => parseAllDocuments(readFileSync(join(SEEDS, name), "utf8")).map((document) => document.toJS()));

describeWith(CONTROL_PLANE, "the verdict on mutated manifests", () => {
  const server = useServer();

  async function errorsIn(text) {
    const { report } = await lintFiles(text, { config: server.config, rules: VERDICT_RULES });
    expect(report.failures).toEqual([]);
    return report.findings.filter(({ severity }) => severity === "error");
  }

  async function isFalse(errors, { object }) {
    if (errors.every(({ message }) => CANNOT_WORK.test(message))) return false;
    const blamesOffspring = errors.every(({ message }) => /refuses the \w+ of this/.test(message));
    return !(object && blamesOffspring && (await server.refusesOffspring(object)));
  }

  it("starts from seeds that both the server and the linter accept", async () => {
    for (const seed of seeds) {
      expect(await server.ofObject(seed), seed.kind).toEqual({});
      expect(await errorsIn(toYaml(seed)), seed.kind).toEqual([]);
    }
  });

  it("agrees with the server on each edge case", async () => {
    for (const object of EDGE_CASES) {
      const [{ refusal }, errors] = [await server.ofObject(object), await errorsIn(toYaml(object))];
      const agrees = refusal ? errors.length > 0 : !(await isFalse(errors, { object }));
      expect.soft(agrees, `${JSON.stringify(object)}: ${refusal ?? errors[0]?.message}`).toBe(true);
    }
  });

  it("catches 97% of the server's refusals, with no false error", { timeout: 60_000 + COUNT * 200 }, async () => {
    const outcomes = { caught: [], missed: [], accepted: [], falseError: [], undecided: [] };
    for (const mutant of mutants(seeds, COUNT, SEED)) {
      const { object, original, text, title } = mutant;
      const { refusal, undecided } = object ? await server.ofObject(object, original) : server.ofText(text);
      const errors = await errorsIn(text);
      const entry = { title, text, server: refusal ?? undecided, errors: errors.map((e) => `${e.rule}: ${e.message}`) };
      if (undecided) outcomes.undecided.push(entry);
      else if (refusal) outcomes[errors.length > 0 ? "caught" : "missed"].push(entry);
      else outcomes[(await isFalse(errors, mutant)) ? "falseError" : "accepted"].push(entry);
    }
    if (process.env.MUTANT_REPORT) writeFileSync(process.env.MUTANT_REPORT, JSON.stringify(outcomes, null, 1));

    const { caught, missed, falseError } = outcomes;
    expect(falseError).toEqual([]);
    expect(caught.length / (caught.length + missed.length), JSON.stringify(missed, null, 1)).toBeGreaterThanOrEqual(
      0.97,
    );
  });
});
