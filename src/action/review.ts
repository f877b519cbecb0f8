import { relativePath } from "../files/paths.js";
import { SourceFile } from "../files/source-file.js";
import { shortHash } from "../history/fingerprint.js";
import { git } from "../history/git.js";
import { detailsOf, idsOf, sentenceOf } from "../report/describe.js";
import { changesOf, lineEdits } from "../report/fix-preview.js";
import { escapeMarkdown, fenced } from "../report/markdown.js";
import type { Entry, Outcome } from "../report/outcome.js";
import { addTo } from "../support/collections.js";
import { messageOf } from "../support/errors.js";
import { count } from "../support/words.js";
import { fetchCommit } from "./commits.js";
import type { GitHubApi } from "./github-api.js";
import type { Workflow } from "./inputs.js";
import { type FileToMend, type Suggestion, suggestionsFor } from "./suggestions.js";

const MAX_COMMENTS = 100;
/** GitHub refuses a longer comment, and with it the whole review. */
const MAX_COMMENT_LENGTH = 65_536;
const MARKER = /<!-- kubemend:\w+ -->$/;

interface Comment {
  readonly path: string;
  readonly body: string;
  readonly line: number;
  readonly side: "RIGHT";
  readonly start_line?: number;
  readonly start_side?: "RIGHT";
}

/** Posts the outcome's changes as one review, and says how that went. It never throws: the verdict stands anyway. */
export async function postSuggestions(
  outcome: Outcome,
  unsafe: boolean,
  workflow: Workflow,
  api: GitHubApi,
): Promise<string[]> {
  const pull = workflow.event.pull_request;
  if (!pull || outcome.changes.length === 0) return [];
  try {
    const due = outcome.entries.filter(({ finding: { fix } }) => fix?.safety === "safe" || (fix && unsafe));
    const { comments, offered } = await draftComments(outcome, due, workflow, api, pull);
    const earlier = await api.list<{ body: string }>(`pulls/${pull.number}/comments`);
    const posted = new Set(earlier.map(({ body }) => MARKER.exec(body.trimEnd())?.[0]));
    const fresh = comments.filter(({ body }) => !posted.has(MARKER.exec(body)?.[0]));
    const batch = fresh.slice(0, MAX_COMMENTS);
    if (batch.length > 0) {
      const body = `kubemend suggests ${count(batch.length, "fix", "fixes")}. The job's summary lists every finding.`;
      await api.post(`pulls/${pull.number}/reviews`, {
        commit_id: pull.head.sha,
        event: "COMMENT",
        body,
        comments: batch,
      });
    }
    const unoffered = due.filter((entry) => !offered.has(entry)).length;
    return [
      batch.length > 0 && `Posted a review with ${count(batch.length, "suggestion")}.`,
      fresh.length > batch.length &&
        `${count(fresh.length - batch.length, "more suggestion")} will follow on the next run.`,
      unoffered > 0 &&
        `${count(unoffered, "fix", "fixes")} cannot be suggested, being outside the pull request's diff or in a Secret; see the summary.`,
    ].filter((note) => note !== false);
  } catch (error) {
    return [`No suggestions were posted, so the fixes are in the summary only: ${messageOf(error)}.`];
  }
}

async function draftComments(
  outcome: Outcome,
  due: readonly Entry[],
  workflow: Workflow,
  api: GitHubApi,
  pull: NonNullable<Workflow["event"]["pull_request"]>,
): Promise<{ comments: Comment[]; offered: Set<Entry> }> {
  const files = await api.list<{ filename: string; patch?: string }>(`pulls/${pull.number}/files`);
  const patches = new Map(files.map(({ filename, patch }) => [filename, patch]));
  const { spans, tangled } = await spansOf(due);
  const ids = new Map(idsOf(outcome).map((id, index) => [outcome.entries[index], id]));
  const comments: Comment[] = [];
  const offered = new Set<Entry>();

  for (const { before, after } of outcome.changes) {
    const path = relativePath(workflow.checkout, after.path);
    const patch = patches.get(path);
    if (!before || patch === undefined || tangled.has(after.path)) continue;
    fetchCommit(workflow, pull.head.sha);
    const head = SourceFile.decode(path, git(workflow.checkout, ["cat-file", "blob", `${pull.head.sha}:${path}`]));
    const file = {
      text: before.saved,
      fixed: after.saved,
      head: head.saved,
      patch,
      spans: spans.get(after.path) ?? [],
    };
    for (const suggestion of suggestionsFor(file)) {
      // A change that no previewed fix accounts for may be a Secret's, or half of a later fix.
      if (suggestion.findings.length === 0) continue;
      const comment = commentOn(path, suggestion, suggestion.findings.map((entry) => ids.get(entry)).join());
      if (comment.body.length > MAX_COMMENT_LENGTH) continue;
      comments.push(comment);
      for (const entry of suggestion.findings) offered.add(entry);
    }
  }
  return { comments, offered };
}

/** `tangled` files share a fix with another file, and one click cannot apply both halves. */
async function spansOf(entries: readonly Entry[]) {
  const spans = new Map<string, FileToMend<Entry>["spans"][number][]>();
  const tangled = new Set<string>();
  for (const entry of entries) {
    const changes = await changesOf(entry);
    for (const { before, after } of changes) {
      const edits = lineEdits(before?.text ?? "", after.text);
      addTo(spans, after.path, { start: edits[0]?.start ?? 0, end: edits.at(-1)?.end ?? 0, finding: entry });
      if (changes.length > 1) tangled.add(after.path);
    }
  }
  return { spans, tangled };
}

function commentOn(path: string, { firstLine, lastLine, lines, findings }: Suggestion<Entry>, ids: string): Comment {
  const explanations = findings.map((entry) => {
    const { severity, rule } = entry.finding;
    const details = detailsOf(entry.finding).map((detail) => `- ${escapeMarkdown(detail)}`);
    return [`**${severity}** \`${rule}\`: ${escapeMarkdown(sentenceOf(entry))}`, ...details].join("\n");
  });
  const marker = `<!-- kubemend:${shortHash(`${path}\n${ids}`)} -->`;
  return {
    path,
    body: [...explanations, fenced("suggestion", lines), marker].join("\n\n"),
    line: lastLine,
    side: "RIGHT",
    ...(firstLine < lastLine && { start_line: firstLine, start_side: "RIGHT" }),
  };
}
