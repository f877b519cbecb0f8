import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { lint } from "../../../src/index.js";
import { CORPUS, describeWith } from "../../support/requirements.js";
import { scratch } from "../../support/scratch.js";
import { CORPUS_CHARTS, CORPUS_SET, placesIn } from "./charts.js";

const ROUNDS = Number(process.env.KUBEMEND_PLANT_ROUNDS ?? 1);
const PLANTS_PER_ROUND = 12;

/** Written anew, since the corpus is read-only and a copy would keep that. */
const copyOf = (folder) => scratch(textsIn(join(CORPUS, folder)));

const read = (cwd, file) => readFileSync(join(cwd, file), "utf8");
const helmTemplate = (cwd, ...flags) =>
  spawnSync("helm", ["template", cwd, `--set=${CORPUS_SET}`, ...flags], { encoding: "utf8", maxBuffer: 1 << 28 })
    .stdout;

function textsIn(cwd) {
  const entries = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const names = entries.map(({ parentPath, name }) => relative(cwd, join(parentPath, name))).sort();
  return Object.fromEntries(names.map((name) => [name, read(cwd, name)]));
}

/** Every line in which a key could be misspelt or a literal value spoilt, each with a sign of its own to find it by. */
function possiblePlants(texts, isWanted) {
  const lines = Object.entries(texts)
    .filter(([file]) => isWanted(file))
    .flatMap(([file, text]) => text.split("\n").map((text, index) => ({ file, line: index + 1, text })));
  return lines.flatMap(({ file, line, text }, number) => {
    const [, head, key, value] = /^(\s*(?:- )?)([a-z][A-Za-z]+):(.*)$/.exec(text) ?? [];
    if (!key || /^(apiVersion|kind)$/.test(key)) return [];
    const sign = `Zq${number}q`;
    const misspelt = { file, line, sign, text: `${head}${key}${sign}:${value}` };
    const spoilt = { file, line, sign: `${sign}V`, text: `${head}${key}: ${sign}V!` };
    return /^ +["']?[\w./:-]+["']?$/.test(value) ? [misspelt, spoilt] : [misspelt];
  });
}

/** Plants faults, and says of each finding on one that Helm renders whether it is on the planted line. */
async function plantAndLint(cwd, texts, plants) {
  const lines = Object.fromEntries(plants.map(({ file }) => [file, texts[file].split("\n")]));
  for (const { file, line, text } of plants) lines[file][line - 1] = text;
  for (const file in lines) writeFileSync(join(cwd, file), lines[file].join("\n"));
  const rendered = helmTemplate(cwd);
  const { findings } = await lint({ cwd, set: CORPUS_SET });
  for (const file in lines) writeFileSync(join(cwd, file), texts[file]);
  return findings.flatMap((finding) => {
    const causes = plants.filter(({ sign }) => rendered.includes(sign) && isAbout(finding, sign));
    const hit = causes.some(({ file, line }) => finding.file === file && finding.line === line);
    return causes.length > 0
      ? [{ hit, planted: causes[0], found: `${finding.file}:${finding.line} ${finding.rule}` }]
      : [];
  });
}

function isAbout({ path, message }, sign) {
  return sign.endsWith("V") ? message.includes(`${sign}!`) : String(path.at(-1)).endsWith(sign);
}

describeWith(["helm", "corpus"], "real charts", () => {
  it("all render and are traced, and findings land on planted faults", { timeout: 120_000 * ROUNDS }, async () => {
    const kinds = { templates: (file) => file.startsWith("templates/"), values: (file) => file === "values.yaml" };
    const results = { templates: [], values: [] };
    for (const chart of CORPUS_CHARTS) {
      const cwd = copyOf(join("real", chart));
      const texts = textsIn(cwd);
      expect(await lint({ cwd, set: CORPUS_SET })).toMatchObject({ failures: [], unchecked: [] });
      for (const [kind, isWanted] of Object.entries(kinds)) {
        const possible = possiblePlants(texts, isWanted);
        const size = Math.min(PLANTS_PER_ROUND, possible.length);
        const rounds = fc.shuffledSubarray(possible, { minLength: size, maxLength: size });
        for (const plants of fc.sample(rounds, { seed: 6, numRuns: ROUNDS, unbiased: true })) {
          const found = await plantAndLint(cwd, texts, plants);
          results[kind].push(...found.map((result) => ({ chart, ...result })));
        }
      }
    }
    for (const [kind, all] of Object.entries(results)) {
      const distinct = [...new Map(all.map((result) => [JSON.stringify(result), result])).values()];
      const misses = distinct.filter(({ hit }) => !hit);
      if (ROUNDS > 1) console.log(`${kind}: ${distinct.length - misses.length} of ${distinct.length}`, misses);
      expect(distinct.length).toBeGreaterThan(0);
      expect(misses.length / distinct.length).toBeLessThanOrEqual(0.1);
    }
  });

  const MASTER = "- key: node-role.kubernetes.io/master\n  effect: NoSchedule";
  it.each([
    ["values.yaml", /(?<= {2}tolerations:\n)(?: {2}[- ] .*\n)+/, `${MASTER.replace(/^/gm, "  ")}\n`],
    [
      "templates/daemonset.yaml",
      /\{\{- with .Values.flannel.tolerations[\s\S]*?end \}\}/,
      `tolerations:\n${MASTER.replace(/^/gm, "      ")}`,
    ],
  ])("Flannel's tolerations are mended in %s alone", async (file, original, faulty) => {
    const cwd = copyOf("real/flannel/chart/kube-flannel");
    writeFileSync(join(cwd, file), read(cwd, file).replace(original, faulty));
    const before = textsIn(cwd);
    await lint({ cwd, fix: true, rules: ["cni-missing-toleration"] });

    const after = textsIn(cwd);
    expect(Object.keys(after).filter((name) => after[name] !== before[name])).toEqual([file]);
    expect(after[file].match(/#.*/g)).toEqual(before[file].match(/#.*/g));
    const { tolerations } = parse(helmTemplate(cwd, "--show-only=templates/daemonset.yaml")).spec.template.spec;
    const covers = (effect) =>
      tolerations.some((t) => t.operator === "Exists" && !t.key && (t.effect ?? effect) === effect);
    expect(["NoSchedule", "NoExecute"].filter(covers)).toHaveLength(2);
  });

  it("OpenYurt's unquoted port is mended as its maintainers mended it", async () => {
    const cwd = copyOf("history/openyurt-env-int/before");
    const file = "charts/openyurt/templates/yurt-manager.yaml";
    expect(placesIn(await lint({ cwd }))).toEqual([`${file}:67 wrong-type`]);
    await lint({ cwd, fix: true });
    const lineIn = (folder) => read(folder, file).split("\n")[66];
    expect(lineIn(cwd)).toBe(lineIn(join(CORPUS, "history/openyurt-env-int/after")));
  });
});
