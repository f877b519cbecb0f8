import { type Lines, lineEdits, splitLines } from "../report/line-edits.js";

export type Span<Finding> = Lines & { readonly finding: Finding };

interface FileToMend<Finding> {
  /** As checked out, which for a pull request is the merge commit's. */
  readonly text: string;
  readonly fixed: string;
  /** At the pull request's head commit, which a review's line numbers refer to. */
  readonly head: string;
  /** The pull request's diff of this file. */
  readonly patch: string;
  /** The lines that each finding's fix spans. */
  readonly spans: readonly Span<Finding>[];
  /** Whether some lines of `text` must not be repeated in a comment. */
  isHidden(range: Lines): boolean;
}

export interface Suggestion<Finding> {
  /** Lines of the head commit, counted from 1. */
  readonly firstLine: number;
  readonly lastLine: number;
  /** Without their endings. */
  readonly lines: readonly string[];
  /** None if it mends what only shows once the other fixes are made. */
  readonly findings: readonly Finding[];
}

/** The fixes that can be offered: each is whole, within one hunk of the diff, and overlaps no other. */
export function suggestionsFor<Finding>(file: FileToMend<Finding>): Suggestion<Finding>[] {
  const lines = splitLines(file.text);
  const edits = lineEdits(file.text, file.fixed);
  const hunks = hunksOf(file.patch);
  const toHead = lineMap(file.text, file.head);
  const isCommentable = (range: Lines): boolean => {
    const head = toHead(range);
    return !!head && hunks.some((hunk) => contains(hunk, head)) && !file.isHidden(range);
  };

  // Regions that touch are merged, so an insertion can borrow the line on either side as its anchor.
  const regions = merge([...edits, ...file.spans]).filter((region) => edits.some((edit) => contains(region, edit)));
  const anchored = regions.flatMap((region) => {
    const { start, end } = region;
    const options =
      start < end
        ? [region]
        : [
            { start: start - 1, end },
            { start, end: end + 1 },
          ];
    return options.filter((option) => option.start >= 0 && option.end <= lines.length).find(isCommentable) ?? [];
  });

  const offered = merge(anchored, false).filter(isCommentable);
  const suggestions = offered.flatMap((region) => {
    const head = toHead(region);
    if (!head) return [];
    const replacement = lines.slice(region.start, region.end);
    for (const edit of edits.filter((candidate) => contains(region, candidate)).reverse()) {
      replacement.splice(edit.start - region.start, edit.end - edit.start, ...edit.lines);
    }
    return {
      firstLine: head.start + 1,
      lastLine: head.end,
      lines: replacement.map((line) => line.replace(/\r?\n$/, "")),
      findings: file.spans.filter((span) => contains(region, span)).map(({ finding }) => finding),
    };
  });
  // An edit of no finding comes from a later round of fixes, so it is right only along with all the others.
  const isComplete = edits.every((edit) => offered.some((region) => contains(region, edit)));
  return suggestions.filter(({ findings }) => isComplete || findings.length > 0);
}

function contains(outer: Lines, inner: Lines): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function merge(ranges: readonly Lines[], touching = true): Lines[] {
  const merged: Lines[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    const joins = last && (start < last.end || (touching && start === last.end));
    if (joins) merged[merged.length - 1] = { start: last.start, end: Math.max(last.end, end) };
    else merged.push({ start, end });
  }
  return merged;
}

function hunksOf(patch: string): Lines[] {
  return Array.from(patch.matchAll(/^@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@/gm), ([, first, length = "1"]) => ({
    start: Number(first) - 1,
    end: Number(first) - 1 + Number(length),
  }));
}

/** Where lines of one text are in another, provided that none of them differs. */
function lineMap(from: string, to: string): (range: Lines) => Lines | undefined {
  // git may have converted line endings on checkout.
  const differences = lineEdits(from.replaceAll("\r\n", "\n"), to.replaceAll("\r\n", "\n"));
  return ({ start, end }) => {
    if (differences.some((edit) => edit.start < end && start < edit.end)) return undefined;
    const above = differences.filter((edit) => edit.end <= start);
    const shift = above.reduce((sum, edit) => sum + edit.lines.length - (edit.end - edit.start), 0);
    return { start: start + shift, end: end + shift };
  };
}
