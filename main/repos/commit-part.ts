import type { CommitPart } from '../../shared/changes.ts';
import { changedSince } from './commit-preview.ts';
import { type Git, outputOf } from './git.ts';
import { spliceLines } from './hunks.ts';
import type { Change, IndexFile } from './index-file.ts';

/** Takes all of one file's change out of a prepared index but for one hunk. Returns what the index then changes. */
export async function keepOnlyPart(
  git: Git,
  top: string,
  index: IndexFile,
  changes: Change[],
  { path, ids, hunk }: CommitPart,
): Promise<Change[]> {
  const whole = changes.find((change) => change.path === path);
  if (whole?.from.id !== ids[0] || whole.to.id !== ids[1]) throw changedSince(`${path} has`);
  const run = async (args: string[], input?: string): Promise<string> =>
    outputOf(await git.exec(top, args, { input, encoding: 'latin1' }));
  const [before = '', after = ''] = await Promise.all(ids.map((id) => run(['cat-file', 'blob', id])));
  const id = (await run(['hash-object', '-w', '--stdin'], spliceLines(before, hunk.old, after, hunk.new))).trim();
  const to = { mode: whole.from.mode, id };
  await index.run(['update-index', '-z', '--index-info'], `${to.mode} ${id}\t${path}\0`);
  return changes.map((change) => (change === whole ? { ...whole, to } : change));
}
