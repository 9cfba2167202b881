import type { Handlers } from '../../shared/contract.ts';
import { ProblemError, problemOf } from '../../shared/problem.ts';
import type { Session } from '../../shared/session.ts';
import type { PullRequest } from '../../shared/ship.ts';
import type { Core } from '../core.ts';
import { hooksFor } from '../repos/hooks.ts';
import { conflictMessage, pullNewsMessage } from '../sessions/branches/handover.ts';
import { cleanUp, planCleanUp } from './clean-up.ts';
import type { Desktop } from './desktop.ts';
import { draftCommit, drafterFor, draftPullRequest } from './draft.ts';
import { updateFolder } from './update-folder.ts';

/** Logs are fetched for no more failed checks than this. */
const MOST_LOGS = 5;

type BranchMethod = 'commit' | 'push' | 'merge' | 'hooks' | 'fetch' | 'update' | 'handOverConflict' | 'refreshWork';
type PullMethod = 'pullRequest' | 'pullDetails' | 'settlePullNews' | 'mergePull' | 'planCleanUp' | 'cleanUp';
type DraftMethod = 'drafter' | 'draftCommit' | 'draftPullRequest';

/** The actions that take a session's work from its folder to a merged pull request. */
export function shipActions(core: Core, desktop: Desktop): Pick<Handlers, BranchMethod | PullMethod | DraftMethod> {
  const { supervisor, worktrees, branches, tracker, pulls, repos, git } = core;
  const sessionOf = (id: string): Session => supervisor.session(id);
  const thenRefresh = <T>(id: string, work: Promise<T>): Promise<T> =>
    work.finally(() => {
      repos.refresh([sessionOf(id).repoPath]);
      tracker.changed(id);
    });
  /** As Gatehouse's own words: the CLI expands no `@file`, and the guardian does not take them for the person's. */
  const handOver = (id: string, text: string): Promise<void> => supervisor.send(id, text, { automatic: true });
  /** The session's folder, with the hooks that git should run there. */
  async function withHooks(id: string): Promise<string> {
    const { folder } = sessionOf(id);
    for (const problem of await worktrees.provideHooks(folder)) desktop.showProblem(problem);
    return folder;
  }
  async function lastRead(id: string): Promise<PullRequest | undefined> {
    const { pull } = sessionOf(id);
    return pull && (await tracker.known(pull.url))?.pull;
  }
  async function requirePull(id: string): Promise<PullRequest> {
    const pull = await lastRead(id);
    if (!pull) throw new ProblemError({ message: 'This session has no pull request.', hint: 'Open one first.' });
    return pull;
  }
  return {
    refreshWork: ({ sessionId, opened }) => tracker.look(sessionId, opened),
    async hooks({ sessionId, step }) {
      const { folder, repoPath } = sessionOf(sessionId);
      await worktrees.provideHooks(folder);
      return hooksFor(git, step === 'merge' ? repoPath : folder, step, core.home);
    },
    commit: ({ sessionId, ...request }) =>
      thenRefresh(sessionId, core.commits.commit(sessionOf(sessionId).folder, request)),
    push: async (id) => thenRefresh(id, branches.push(await withHooks(id))),
    async merge(id) {
      const worktree = worktrees.require(sessionOf(id).folder);
      // Afterwards the branch is known to be merged only if it was seen with commits of its own.
      await tracker.readWork(id);
      return thenRefresh(id, core.merges.merge(worktree));
    },
    async fetch(id) {
      await core.updates.fetch(sessionOf(id).folder);
      await tracker.readWork(id);
    },
    update: ({ sessionId, from }) => thenRefresh(sessionId, updateFolder(core, sessionId, from)),
    async handOverConflict({ sessionId, with: source, files }) {
      const { top } = await git.checkout(sessionOf(sessionId).folder);
      await handOver(sessionId, conflictMessage(source, source ? files : await git.conflicts(top)));
    },

    drafter: async (id) => (await drafterFor(core, sessionOf(id)))?.name,
    draftCommit: ({ sessionId, paths }) => draftCommit(core, sessionOf(sessionId), paths),
    draftPullRequest: (id) => draftPullRequest(core, sessionOf(id)),

    async pullRequest({ sessionId, ...text }) {
      const folder = await withHooks(sessionId);
      const url = await branches.pullRequest(folder, { ...text, base: worktrees.at(folder)?.base });
      // It is open whether or not it can be read just now, and the next look finds it.
      await tracker
        .readWork(sessionId)
        .then(() => tracker.readPull(sessionId, url))
        .catch(() => undefined);
      return url;
    },
    async pullDetails(id) {
      const problem = await tracker.readPull(id, sessionOf(id).pull?.url).then(() => undefined, problemOf);
      return { pull: await lastRead(id), problem };
    },
    async settlePullNews({ sessionId, keys, send }) {
      const pull = await requirePull(sessionId);
      if (send) {
        const failed = pull.checks.filter(({ key, state }) => state === 'failed' && keys.includes(key));
        const comments = pull.comments.filter(({ key }) => keys.includes(key));
        if (failed.length + comments.length === 0)
          throw new ProblemError({ message: 'The pull request has changed since.', hint: 'Look at it again.' });
        const withLogs = failed.map(async (check, index) => ({
          ...check,
          log: index < MOST_LOGS ? await pulls.log(pull.url, check) : undefined,
        }));
        await handOver(sessionId, pullNewsMessage(pull.number, await Promise.all(withLogs), comments));
      }
      await tracker.settle(sessionId, pull, keys);
    },
    async mergePull({ sessionId, method, head }) {
      const { url } = await requirePull(sessionId);
      await pulls.merge(url, method, head);
      await tracker.readPull(sessionId, url).catch(() => undefined);
      return sessionOf(sessionId).pull?.state === 'merged';
    },
    planCleanUp: (id) => planCleanUp(core, id),
    cleanUp: ({ sessionId, fingerprint }) => cleanUp(core, sessionId, fingerprint),
  };
}
