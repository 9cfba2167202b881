import { shell } from 'electron';
import { join } from 'node:path';
import type { Input } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import { isWithin, kindOfPath } from '../common/paths.ts';
import type { Core } from '../core.ts';
import { openIn } from '../repos/open-in.ts';
import { undo } from '../actions/undo.ts';
import type { Handlers } from './ipc.ts';

type WorkMethod =
  | 'worktreeOptions'
  | 'setWorktreeFiles'
  | 'createWorktree'
  | 'worktreeLeftovers'
  | 'removeWorktree'
  | 'checkpoints'
  | 'changes'
  | 'fileDiff'
  | 'saveComments'
  | 'previewUndo'
  | 'undo'
  | 'branchStatus'
  | 'commit'
  | 'push'
  | 'merge'
  | 'pullRequest'
  | 'openIn';

/** The calls that concern a working tree. */
export function workHandlers(core: Core): Pick<Handlers, WorkMethod> {
  const { supervisor, repos, worktrees, checkpoints, branches, store, settings } = core;
  const sessionOf = (id: string): Session => supervisor.session(id);
  const refreshing = <T>(id: string, work: Promise<T>): Promise<T> =>
    work.finally(() => repos.refresh([sessionOf(id).repoPath]));

  async function known(folder: string): Promise<string> {
    if ((await kindOfPath(folder)) === 'folder' && (worktrees.at(folder) || (await repos.covers(folder))))
      return folder;
    throw new ProblemError({ message: `${folder} is gone, or is not one of your folders.`, hint: 'Add it again.' });
  }

  async function open({ opener, folder, file = '' }: Input<'openIn'>): Promise<void> {
    const path = join(await known(folder), file);
    if (!isWithin(folder, path)) throw new ProblemError({ message: `${file} is outside ${folder}.` });
    if (opener !== 'files') return openIn(opener, settings.values[opener], folder, path, await core.environment.get());
    // Opening a file, or on macOS a folder that is named like an app, would run it.
    if (file || process.platform === 'darwin') return shell.showItemInFolder(path);
    const detail = await shell.openPath(path);
    if (detail)
      throw new ProblemError({ message: 'No file manager opened.', hint: `The folder is \`${path}\`.`, detail });
  }

  return {
    worktreeOptions: async (repoPath) => worktrees.options(await known(repoPath)),
    setWorktreeFiles: async ({ repoPath, list }) => {
      const [key = repoPath] = await worktrees.settingKeys(repoPath);
      await settings.change(['worktreeFiles', key], list);
    },
    createWorktree: async ({ repoPath, base, branch }) => worktrees.create(await known(repoPath), base, branch),
    worktreeLeftovers: (path) => worktrees.leftovers(path),
    removeWorktree: ({ path, fingerprint }) => worktrees.remove(path, fingerprint),

    checkpoints: (id) => store.tables.checkpoints.of(id),
    changes: ({ sessionId, checkpointId }) => checkpoints.changes(sessionOf(sessionId), checkpointId),
    fileDiff: ({ sessionId, from, to, ...file }) => checkpoints.diff(sessionOf(sessionId), { from, to }, file),
    saveComments: ({ sessionId, comments }) => store.tables.drafts.putComments(sessionId, comments),
    previewUndo: ({ sessionId, checkpointId }) => checkpoints.preview(sessionOf(sessionId), checkpointId),
    undo: (request) => undo(core, request),

    branchStatus: (id) => branches.branchStatus(sessionOf(id).folder),
    commit: ({ sessionId, message, paths }) =>
      refreshing(sessionId, branches.commit(sessionOf(sessionId).folder, message, paths)),
    push: (id) => branches.push(sessionOf(id).folder),
    merge: (id) => refreshing(id, branches.merge(worktrees.require(sessionOf(id).folder))),
    pullRequest({ sessionId, ...text }) {
      const { folder } = sessionOf(sessionId);
      return branches.pullRequest(folder, { ...text, base: worktrees.at(folder)?.base });
    },
    openIn: open,
  };
}
