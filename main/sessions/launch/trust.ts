import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Worktree } from '../../../shared/changes.ts';
import type { Session } from '../../../shared/session.ts';
import type { StartupEntry } from '../../../shared/trust.ts';
import type { Adapter } from '../../agents/adapter.ts';
import { trustFilters } from '../../repos/filter-trust.ts';
import type { Git } from '../../repos/git.ts';
import type { Worktrees } from '../../repos/worktrees.ts';
import type { Store, Transaction } from '../../store/store.ts';
import { type CheckResult, fingerprintOf } from './checks.ts';
import { checkoutOf } from './repo-commands.ts';
import { stepsTo } from './working-folder.ts';

export interface TrustCheck {
  result: CheckResult;
  remember(tx: Transaction): void;
}

const filesOf = (entries: StartupEntry[]): string => [...new Set(entries.map(({ file }) => file))].join(', ');

/** What an answer holds for. Trust in a repository does not reach someone else's pull request, nor the other way round. */
export const trustScope = (repoPath: string, worktree: Worktree | undefined): string =>
  worktree?.foreign ? `${repoPath}#${worktree.foreign.number}@${worktree.foreign.head}` : repoPath;

/** In a sub-folder, an agent also obeys the settings of the folders above it. */
async function startupCode(adapter: Adapter, checkout: string, folder: string): Promise<StartupEntry[]> {
  const found = stepsTo(checkout, folder).map(async (step) =>
    (await adapter.startupCode(resolve(checkout, step))).map((entry) => ({ ...entry, file: step + entry.file })),
  );
  return (await Promise.all(found)).flat();
}

/**
 * One question covers what the agent and git would run. The answers are stored apart, so that a change to one leaves the
 * other trusted. Nothing if neither would run anything.
 */
export async function checkTrust(
  { git, store, worktrees }: { git: Git; store: Store; worktrees: Worktrees },
  { repoPath, folder }: Pick<Session, 'repoPath' | 'folder'>,
  adapter: Adapter,
  offered: string | undefined,
): Promise<TrustCheck | undefined> {
  const worktree = worktrees.at(folder);
  const scope = trustScope(repoPath, worktree);
  const [startup, filters] = await Promise.all([
    startupCode(adapter, checkoutOf(worktrees, { repoPath, folder }), folder),
    // A git that cannot read its settings runs no filter, and the check before this one has given its reason.
    git.filters(folder).catch(() => undefined),
  ]);
  const all = [...startup, ...(filters?.entries ?? [])];
  if (all.length === 0) return undefined;
  const earlier = await store.tables.trust.fingerprint(scope, adapter.id);
  const entries = earlier === fingerprintOf(startup) ? [] : startup;
  const question = filters?.question;
  const open = [...entries, ...(question?.entries ?? [])];
  const fingerprint = fingerprintOf(open);
  function remember(tx: Transaction): void {
    if (entries.length > 0) tx.trust.put(scope, adapter.id, fingerprintOf(startup));
    if (question) trustFilters(tx, question);
  }
  if (open.length === 0 || offered === fingerprint)
    return { remember, result: { check: 'trust', passed: true, reason: `You trusted ${filesOf(all)}.` } };
  return {
    remember,
    result: {
      check: 'trust',
      passed: false,
      reason: `You have not trusted ${filesOf(open)}.`,
      question: {
        kind: 'untrusted',
        folder,
        author: worktree?.foreign?.author,
        agentName: adapter.name,
        fingerprint,
        entries,
        filters: question?.entries ?? [],
        changed: (entries.length > 0 && earlier !== undefined) || question?.changed === true,
      },
    },
  };
}

/** Whether an agent that has moved may be started again, unasked, in its session's new folder. */
export async function isMoveTrusted(
  { store, worktrees }: { store: Store; worktrees: Worktrees },
  { repoPath, folder }: Pick<Session, 'repoPath' | 'folder'>,
  before: string,
  adapter: Adapter,
): Promise<boolean> {
  const entriesIn = (place: string): Promise<StartupEntry[]> =>
    startupCode(adapter, checkoutOf(worktrees, { repoPath, folder: place }), place);
  const scopeOf = (place: string): string => trustScope(repoPath, worktrees.at(place));
  const [now, running] = await Promise.all([
    entriesIn(folder),
    scopeOf(before) === scopeOf(folder) ? entriesIn(before) : [],
  ]);
  if (now.every((entry) => running.some((other) => isDeepStrictEqual(entry, other)))) return true;
  return (await store.tables.trust.fingerprint(scopeOf(folder), adapter.id)) === fingerprintOf(now);
}
