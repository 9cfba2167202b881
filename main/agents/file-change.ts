import { structuredPatch } from 'diff';
import { readFile, stat } from 'node:fs/promises';
import type { FileChange } from '../../shared/action.ts';

const MAX_COMPARED_BYTES = 16 * 2 ** 20;
const DIFF_LIMIT_MS = 50;
const NOT_SHOWN = '(The present contents are binary, unreadable or too large to show.)\n';

/** The text that a write would replace, or `undefined` when there is no such file. */
export async function presentText(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) return undefined;
  // Opening a pipe or a device could block for ever.
  if (!stats.isFile() || stats.size > MAX_COMPARED_BYTES) return NOT_SHOWN;
  const text = await readFile(path, 'utf8').catch(() => NOT_SHOWN);
  return text.includes('\0') ? NOT_SHOWN : text;
}

function lineCount(text: string): number {
  let count = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function replacement(before: string, after: string): string {
  const range = (text: string): string => `${Math.min(text.length, 1)},${lineCount(text)}`;
  const marked = (mark: string, text: string): string =>
    text && `\n${text.endsWith('\n') ? text.slice(0, -1) : text}`.replaceAll('\n', `\n${mark}`);
  return `@@ -${range(before)} +${range(after)} @@${marked('-', before)}${marked('+', after)}`;
}

/** Texts too different to compare quickly are shown as one replacing the other. */
function unifiedHunks(before: string, after: string): string {
  const patch =
    before && after && structuredPatch('', '', before, after, '', '', { context: 3, timeout: DIFF_LIMIT_MS });
  if (!patch) return replacement(before, after);
  return patch.hunks
    .map(
      (hunk) => `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join('\n')}`,
    )
    .join('\n');
}

/** A change from an agent's own unified diff, whose file headers are dropped. */
export const changeOfDiff = (path: string, change: FileChange['change'], diff: string): FileChange => ({
  path,
  change,
  diff: diff.slice(Math.max(0, diff.search(/^@@/m))).replace(/\n+$/, ''),
});

export function fileChange(path: string, before: string | undefined, after: string | undefined): FileChange {
  const change = before === undefined ? 'create' : after === undefined ? 'delete' : 'modify';
  return { path, change, diff: unifiedHunks(before ?? '', after ?? '') };
}
