import { create } from 'zustand';
import type { LaunchOutcome, LaunchRequest, LaunchTarget } from '../../shared/launch.ts';
import { call } from '../state/api.ts';
import { go } from '../state/app.ts';
import { dismissProblems } from '../state/problems.ts';

export type LaunchQuestion = Exclude<LaunchOutcome, { kind: 'started' }>;

interface Launching {
  /** What is being launched: repositories' paths, sessions' ids or the demo. */
  underway: string[];
  asking?: { question: LaunchQuestion; reply: (agreed: boolean) => void };
}

export const useLaunching = create<Launching>(() => ({ underway: [] }));

/** A second click while the first is at work does nothing. */
async function once(key: string, work: () => Promise<boolean>): Promise<boolean> {
  if (useLaunching.getState().underway.includes(key)) return false;
  useLaunching.setState(({ underway }) => ({ underway: [...underway, key] }));
  dismissProblems();
  try {
    return await work();
  } finally {
    useLaunching.setState(({ underway }) => ({ underway: underway.filter((other) => other !== key) }));
  }
}

async function agreesTo(question: LaunchQuestion): Promise<boolean> {
  useLaunching.getState().asking?.reply(false);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const asking = { question, reply: resolve };
  useLaunching.setState({ asking });
  const agreed = await promise;
  if (useLaunching.getState().asking === asking) useLaunching.setState({ asking: undefined });
  return agreed;
}

async function pursue(request: LaunchRequest): Promise<boolean> {
  const result = await call('launch', request);
  if (!result.ok) return false;
  const outcome = result.value;
  if (outcome.kind === 'started') {
    go({ kind: 'session', id: outcome.sessionId });
    return true;
  }
  const running = outcome.kind === 'busy' && request.target.kind === 'new' ? outcome.sessionIds.at(-1) : undefined;
  if (running) go({ kind: 'session', id: running });
  if (!(await agreesTo(outcome))) return false;
  return pursue(
    outcome.kind === 'busy'
      ? { ...request, alongside: outcome.sessionIds }
      : { ...request, trust: outcome.fingerprint },
  );
}

export function launch(target: Omit<Extract<LaunchTarget, { kind: 'new' }>, 'kind'>): void {
  void once(target.worktree ?? target.repoPath, () => pursue({ target: { kind: 'new', ...target } }));
}

export const resume = (sessionId: string): Promise<boolean> =>
  once(sessionId, () => pursue({ target: { kind: 'resume', sessionId } }));

export function launchDemo(): void {
  void once('demo', async () => {
    const result = await call('launchDemo');
    if (result.ok && result.value.kind === 'started') go({ kind: 'session', id: result.value.sessionId });
    return result.ok;
  });
}
