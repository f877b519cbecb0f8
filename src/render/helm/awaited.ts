import { join } from "node:path";
import type { Edit } from "../../model/edit.js";
import type { Unchecked } from "../../model/report.js";
import { formatPath, isMap, type Path, type Value, valueAt } from "../../model/value.js";
import { nearestWord } from "../../support/words.js";
import type { Feed } from "./feeds.js";
import { CHART_FILE, GIVE_VALUES, hasDefaultsOnly } from "./release.js";
import type { RenderedDocument } from "./rendered-document.js";

/** A separator that has lost the word on one side, as in `app.` or `-db`. */
const GAP = /^[-.:/]|[-.:/]$|[-.]{2}/;
const STAND_IN = /^_\w+$|change.?(me|this)|replace|placeholder|^(todo|tbd|x{3,}|your[-_ ].*)$/i;

/**
 * Many charts leave a host or a password empty for whoever installs them. Like one that says `required`, such a chart
 * is not at fault while it is rendered with its defaults alone.
 */
export function awaitedValue(document: RenderedDocument, path: Path, edits: readonly Edit[]): Unchecked | undefined {
  const { release } = document.from.job;
  const rendered = valueAt(document.rendered, path);
  if (!hasDefaultsOnly(release) || (rendered !== null && typeof rendered !== "string")) return undefined;

  const { feeds, expressions } = document.sourcesOf(path);
  // A fix that knows what belongs in an empty field needs nothing from the installer.
  const leavesGap = rendered ? GAP.test(rendered) : edits.every(({ op }) => op === "remove");
  const isAwaited = (feed: Feed) =>
    typeof feed.value === "string" && feed.value !== ""
      ? STAND_IN.test(feed.value)
      : leavesGap && wroteNothing(feed) && !isMisspelt(feed, document.computedValues());
  const feed = expressions.length > 0 ? feeds.find(isAwaited) : undefined;
  if (!feed) return undefined;
  const key = formatPath([...document.from.instance.valuesPath, ...feed.path]);
  return { file: join(release.chartFolder, CHART_FILE), reason: `\`${key}\` has no usable default; ${GIVE_VALUES}` };
}

function wroteNothing({ value, text }: Feed): boolean {
  return (value ?? "") === "" && !text;
}

function isMisspelt({ path, value }: Feed, values: Value): boolean {
  const siblings = valueAt(values, path.slice(0, -1));
  return (
    value === undefined && isMap(siblings) && nearestWord(String(path.at(-1)), Object.keys(siblings)) !== undefined
  );
}
