import { create } from 'zustand';
import type { Input } from '../../shared/contract.ts';
import type { LaunchOutcome, LaunchRequest, LaunchTarget } from '../../shared/launch.ts';
import type { Result } from '../../shared/problem.ts';
import type { CommandOutcome } from '../../shared/task.ts';
import type { FilterQuestion } from '../../shared/trust.ts';
import { invoke, invokeWithToast } from '../state/api.ts';
import { navigate, useApp } from '../state/app.ts';
import { dismissProblems, showProblem } from '../state/toasts.ts';

export type NewTarget = Omit<Extract<LaunchTarget, { kind: 'new' }>, 'kind'>;

export type LaunchQuestion =
  Exclude<LaunchOutcome | CommandOutcome, { kind: 'started' | 'none' }> | ({ kind: 'filters' } & FilterQuestion);

interface LaunchState {
  /** What is being launched: repositories' paths, sessions' ids or the demo. */
  inProgress: string[];
  confirmation?: { question: LaunchQuestion; reply: (agreed: boolean) => void };
}

export const useLaunchState = create<LaunchState>(() => ({ inProgress: [] }));

/** Runs `work` unless the same launch is still in progress, so that a double click starts one session. */
async function unlessInProgress(key: string, work: () => Promise<boolean>): Promise<boolean> {
  if (useLaunchState.getState().inProgress.includes(key)) return false;
  useLaunchState.setState(({ inProgress }) => ({ inProgress: [...inProgress, key] }));
  dismissProblems();
  try {
    return await work();
  } finally {
    useLaunchState.setState(({ inProgress }) => ({ inProgress: inProgress.filter((other) => other !== key) }));
  }
}

async function askToConfirm(question: LaunchQuestion): Promise<boolean> {
  useLaunchState.getState().confirmation?.reply(false);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const confirmation = { question, reply: resolve };
  useLaunchState.setState({ confirmation });
  const agreed = await promise;
  if (useLaunchState.getState().confirmation === confirmation) useLaunchState.setState({ confirmation: undefined });
  return agreed;
}

/** Makes a call that needs the repository's git filters. If they are not trusted it asks, and calls again on a yes. */
export async function withTrustedFilters<T>(call: () => Promise<Result<T>>): Promise<Result<T>> {
  const result = await call();
  const question = result.ok ? undefined : result.problem.untrusted;
  if (!question || !(await askToConfirm({ kind: 'filters', ...question }))) return result;
  const stored = await invoke('trustFilters', { gitFolder: question.gitFolder, fingerprint: question.fingerprint });
  return stored.ok ? withTrustedFilters(call) : stored;
}

/** Starts a session's set-up or Run command. Resolves with nothing if it failed, or the person said no. */
export async function runWithConfirmations(request: Input<'runCommand'>): Promise<'started' | 'none' | undefined> {
  const result = await invokeWithToast('runCommand', request);
  if (!result.ok) return undefined;
  const outcome = result.value;
  if (outcome.kind === 'started' || outcome.kind === 'none') return outcome.kind;
  if (!(await askToConfirm(outcome))) return undefined;
  return runWithConfirmations(
    outcome.kind === 'command' ? { ...request, trust: outcome.fingerprint } : { ...request, anotherPort: true },
  );
}

/** Its value is false if the person said no. */
async function tryLaunch(request: LaunchRequest): Promise<Result<boolean>> {
  const result = await invoke('launch', request);
  if (!result.ok) return result;
  const outcome = result.value;
  if (outcome.kind === 'started') {
    const { sessionId } = outcome;
    navigate({ kind: 'session', id: sessionId });
    if (request.target.kind === 'new' && useApp.getState().sessions.get(sessionId)?.setUp)
      void runWithConfirmations({ sessionId, kind: 'setup' });
    return { ok: true, value: true };
  }
  const running = outcome.kind === 'busy' && request.target.kind === 'new' ? outcome.sessionIds.at(-1) : undefined;
  if (running) navigate({ kind: 'session', id: running });
  if (!(await askToConfirm(outcome))) return { ok: true, value: false };
  return tryLaunch(
    outcome.kind === 'busy'
      ? { ...request, alongside: outcome.sessionIds }
      : { ...request, trust: outcome.fingerprint },
  );
}

async function launchWithConfirmations(request: LaunchRequest): Promise<boolean> {
  const result = await tryLaunch(request);
  if (!result.ok) showProblem(result.problem);
  return result.ok && result.value;
}

export function launch(target: NewTarget): void {
  void unlessInProgress(target.worktree ?? target.repoPath, () =>
    launchWithConfirmations({ target: { kind: 'new', ...target } }),
  );
}

/** For a form, which shows the failure itself. */
export const launchFromForm = (target: NewTarget): Promise<Result<boolean>> =>
  tryLaunch({ target: { kind: 'new', ...target } });

export const resume = (sessionId: string): Promise<boolean> =>
  unlessInProgress(sessionId, () => launchWithConfirmations({ target: { kind: 'resume', sessionId } }));

export function launchDemo(): void {
  void unlessInProgress('demo', async () => {
    const result = await invokeWithToast('launchDemo');
    if (result.ok && result.value.kind === 'started') navigate({ kind: 'session', id: result.value.sessionId });
    return result.ok;
  });
}
