import type { Session } from '../../../shared/session.ts';
import type { StartupEntry } from '../../../shared/trust.ts';
import type { Adapter } from '../../agents/adapter.ts';
import { trustFilters } from '../../repos/filter-trust.ts';
import type { Git } from '../../repos/git.ts';
import type { Store, Transaction } from '../../store/store.ts';
import { type CheckResult, fingerprintOf } from './checks.ts';

export interface TrustCheck {
  result: CheckResult;
  remember(tx: Transaction): void;
}

const filesOf = (entries: StartupEntry[]): string => [...new Set(entries.map(({ file }) => file))].join(', ');

/**
 * One question covers what the agent and git would run. The answers are stored apart, so that a change to one leaves the
 * other trusted. Nothing if neither would run anything.
 */
export async function checkTrust(
  { git, store }: { git: Git; store: Store },
  { repoPath, folder }: Pick<Session, 'repoPath' | 'folder'>,
  adapter: Adapter,
  offered: string | undefined,
): Promise<TrustCheck | undefined> {
  const [startup, filters] = await Promise.all([
    adapter.startupCode(folder),
    // A git that cannot read its settings runs no filter, and the check before this one has given its reason.
    git.filters(folder).catch(() => undefined),
  ]);
  const all = [...startup, ...(filters?.entries ?? [])];
  if (all.length === 0) return undefined;
  const earlier = await store.tables.trust.fingerprint(repoPath, adapter.id);
  const entries = earlier === fingerprintOf(startup) ? [] : startup;
  const question = filters?.question;
  const open = [...entries, ...(question?.entries ?? [])];
  const fingerprint = fingerprintOf(open);
  function remember(tx: Transaction): void {
    if (entries.length > 0) tx.trust.put(repoPath, adapter.id, fingerprintOf(startup));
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
        agentName: adapter.name,
        fingerprint,
        entries,
        filters: question?.entries ?? [],
        changed: (entries.length > 0 && earlier !== undefined) || question?.changed === true,
      },
    },
  };
}
