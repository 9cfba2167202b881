import type { FilterAnswer } from '../../shared/trust.ts';
import type { Store, Transaction } from '../store/store.ts';

/** Stands where an agent's id does, in the table of what is trusted. */
const LATEST = 'git filters';

export type Trust = 'trusted' | 'changed' | 'never asked';

// Each version has a row, since two worktrees can hold different versions of a filter's script.
const versionKey = (fingerprint: string): string => `${LATEST} ${fingerprint}`;

export async function trustIn({ tables }: Store, { gitFolder, fingerprint }: FilterAnswer): Promise<Trust> {
  if (await tables.trust.fingerprint(gitFolder, versionKey(fingerprint))) return 'trusted';
  return (await tables.trust.fingerprint(gitFolder, LATEST)) ? 'changed' : 'never asked';
}

export function trustFilters(tx: Transaction, { gitFolder, fingerprint }: FilterAnswer): void {
  for (const key of [LATEST, versionKey(fingerprint)]) tx.trust.put(gitFolder, key, fingerprint);
}
