import { SECRET_KIND } from "../engine/diagnosis.js";
import { previewFix } from "../engine/fix.js";
import { Declined } from "../model/edit.js";
import type { FileChange } from "../run/run.js";
import { lazyModule, memoize } from "../support/lazy.js";
import type { Entry } from "./outcome.js";

const diff = lazyModule<typeof import("diff")>("diff");

/** The proved changes of one finding's fix. None if it has no fix, or if they could show a Secret's value. */
export const changesOf = memoize(async ({ diagnosis, project }: Entry): Promise<FileChange[]> => {
  if (!diagnosis.fix || diagnosis.secret) return [];
  try {
    const files = await previewFix(project.linter, project.analysis, diagnosis);
    const changes = [...files].map(([path, after]) => ({
      before: project.analysis.project.store.tryRead(path),
      after,
    }));
    return changes.some(touchesSecret) ? [] : changes;
  } catch (error) {
    if (error instanceof Declined) return [];
    throw error;
  }
});

/** Lines `start` up to `end`, counted from 0, give way to `lines`. */
export interface LineEdit {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

/** Lines keep their endings. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function lineEdits(before: string, after: string): LineEdit[] {
  const edits: LineEdit[] = [];
  let line = 0;
  for (const { added, removed, value } of diff().diffArrays(splitLines(before), splitLines(after))) {
    const end = added ? line : line + value.length;
    if (added || removed) {
      const joined = edits.at(-1)?.end === line ? edits.pop() : undefined;
      edits.push({ start: joined?.start ?? line, end, lines: [...(joined?.lines ?? []), ...(added ? value : [])] });
    }
    line = end;
  }
  return edits;
}

function touchesSecret({ before, after }: FileChange): boolean {
  return !!before && lineEdits(before.text, after.text).some((edit) => showsSecret(before.text, edit));
}

/** Whether any of these lines of a file could be part of a Secret. */
export function showsSecret(text: string, { start, end }: Pick<LineEdit, "start" | "end">): boolean {
  if (!SECRET_KIND.test(text)) return false;
  const lines = splitLines(text);
  const isSeparator = (line: string): boolean => line.startsWith("---");
  const first = lines.slice(0, start).findLastIndex(isSeparator) + 1;
  const length = lines.slice(end).findIndex(isSeparator);
  const documents = lines.slice(first, length < 0 ? undefined : end + length).join("");
  return (
    /^\s*["']?(data|stringData)["']?\s*:|[{,]\s*["']?(data|stringData)/m.test(documents) && SECRET_KIND.test(documents)
  );
}
