import type { Problem } from '../../shared/problem.ts';
import type { Sync } from '../../shared/ship.ts';
import { plural } from '../../shared/text.ts';
import { refreshChanges } from '../changes/changes.ts';
import { withTrustedFilters } from '../launch/launch.ts';
import { invoke, invokeWithToast } from '../state/api.ts';
import { openDialog } from '../state/dialogs.ts';
import { showNotice, showProblem, showWarnings } from '../state/toasts.ts';

const UNDER_WAY: Record<Sync, string> = { push: 'Pushing…', pull: 'Pulling…', update: 'Updating from the base…' };

export const offerPull = (sessionId: string, refusal: Problem): void =>
  openDialog({ kind: 'sync', sessionId, step: 'pull', refusal });

async function push(sessionId: string): Promise<Problem | void> {
  const result = await invoke('push', sessionId);
  showNotice(result.ok ? `Pushed to ${result.value}.` : '');
  if (!result.ok) return result.problem.behind ? offerPull(sessionId, result.problem) : result.problem;
}

async function update(sessionId: string, from: 'remote' | 'base'): Promise<Problem | void> {
  const result = await withTrustedFilters(() => invoke('update', { sessionId, from }));
  showNotice('');
  if (!result.ok) return result.problem;
  const outcome = result.value;
  if (outcome.kind === 'conflicts')
    return openDialog({ kind: 'conflict', sessionId, conflict: { with: outcome.from, files: outcome.files } });
  refreshChanges();
  const { commits, from: source } = outcome;
  showNotice(commits > 0 ? `Merged ${plural(commits, 'commit')} from ${source}.` : `Up to date with ${source}.`);
  showWarnings(outcome.warnings);
}

/** Returns what went wrong, unless a dialog has opened to deal with it. */
export const sync = (sessionId: string, step: Sync): Promise<Problem | void> =>
  step === 'push' ? push(sessionId) : update(sessionId, step === 'pull' ? 'remote' : 'base');

/** Goes ahead at once, unless hooks would run: the person sees those first. */
export async function startSync(sessionId: string, step: Sync): Promise<void> {
  const hooks = await invokeWithToast('hooks', { sessionId, step });
  if (!hooks.ok) return;
  if (hooks.value.length > 0) return openDialog({ kind: 'sync', sessionId, step });
  showNotice(UNDER_WAY[step]);
  const problem = await sync(sessionId, step);
  if (problem) showProblem(problem);
}

export async function fetchRemotes(sessionId: string): Promise<void> {
  showNotice('Fetching…');
  const { ok } = await invokeWithToast('fetch', sessionId);
  showNotice(ok ? 'Fetched.' : '');
  refreshChanges();
}
