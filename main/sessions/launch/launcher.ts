import { randomUUID } from 'node:crypto';
import type { LaunchCheck } from '../../../shared/audit.ts';
import type { LaunchOutcome, LaunchRequest } from '../../../shared/launch.ts';
import { reviewerWarning } from '../../../shared/review.ts';
import { ProblemError, problemOf } from '../../../shared/problem.ts';
import { NO_USAGE, type Session } from '../../../shared/session.ts';
import type { Settings } from '../../../shared/settings.ts';
import { firstLine, plural } from '../../../shared/text.ts';
import type { Adapter } from '../../agents/adapter.ts';
import { DEMO_AGENT } from '../../agents/demo/adapter.ts';
import type { AgentRegistry } from '../../agents/registry.ts';
import type { Clock } from '../../common/clock.ts';
import { kindOfPath, realTarget } from '../../common/paths.ts';
import { Serial } from '../../common/serial.ts';
import type { PolicyEvaluator } from '../../gate/policy-evaluator.ts';
import type { Git } from '../../repos/git.ts';
import type { RepoList } from '../../repos/repo-list.ts';
import type { Worktrees } from '../../repos/worktrees.ts';
import type { Store, Transaction } from '../../store/store.ts';
import { checkEntry } from '../record/check-entry.ts';
import { continuationPrompt, handOver, type HandOverSessions, requireAbleToTakeOver } from './continuation.ts';
import { type CheckResult, whyModeUnavailable, runChecks } from './checks.ts';
import { requireEffort } from './effort.ts';
import { forkOf, type ForkSessions, type Inheritance } from './fork.ts';
import type { SetUps } from './set-ups.ts';
import { checkTrust } from './trust.ts';
import { subfolderOf } from './working-folder.ts';
import type { SandboxAccess } from '../run/sandbox-access.ts';
import { type RecordedSession, TITLE_LENGTH } from '../record/recorded-session.ts';
import type { SendOptions } from '../run/prompt-delivery.ts';

/** What a launch needs of the supervisor. */
export interface SessionStarter extends HandOverSessions, ForkSessions {
  running(): Session[];
  isRunning(id: string): Promise<boolean>;
  start(session: Session, adapter: Adapter): Promise<RecordedSession>;
  send(id: string, text: string, options?: SendOptions): Promise<void>;
}

interface Dependencies {
  supervisor: SessionStarter;
  agents: AgentRegistry;
  git: Git;
  repos: RepoList;
  worktrees: Worktrees;
  setUps: SetUps;
  policy: PolicyEvaluator;
  sandboxAccess: SandboxAccess;
  store: Store;
  settings: () => Settings;
  clock: Clock;
}

export class LaunchRefused extends ProblemError {
  readonly check: LaunchCheck;

  constructor({ check, problem, reason }: CheckResult) {
    super(problem ?? { message: reason });
    this.check = check;
  }
}

/** Present when the launch comes from the hub, and not from the window. */
interface Remote {
  via: string;
  runId: string;
}

/** Starts and resumes sessions. Both pass the same checks, and each check leaves an audit row. */
export class Launcher {
  readonly #deps: Dependencies;
  /** One launch at a time, so that two cannot both find the folder free. */
  readonly #serial = new Serial();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async launch(request: LaunchRequest, remote?: Remote): Promise<LaunchOutcome> {
    const { supervisor, agents } = this.#deps;
    const { target } = request;
    const wanted = {
      ...(target.kind === 'resume' ? supervisor.session(target.sessionId) : await this.#newSession(target)),
      hubRunId: remote?.runId,
    };
    const adapter = agents.adapter(wanted.agentId);
    await agents.requireRunnable(adapter);
    if (target.kind === 'new' && target.effort)
      requireEffort(await agents.detection(adapter), wanted.model, target.effort);
    const past =
      target.kind === 'new' && target.forks
        ? await forkOf(supervisor, this.#deps.store, target.forks, wanted)
        : undefined;
    const sandbox = await this.#checkSandbox(wanted, adapter);
    const earlier = target.kind === 'new' ? target.continues : undefined;
    if (target.kind === 'new' && earlier) await requireAbleToTakeOver(agents, adapter, target.prompt);
    if (target.kind === 'new' && !earlier) {
      const refusal = target.prompt && adapter.refuseMessage?.(target.prompt);
      if (refusal) throw new ProblemError(refusal);
      // Nobody is at the window to answer for a hub's launch.
      if (!remote) wanted.setUp = await this.#deps.setUps.dueFor(wanted, target.prompt);
      if (wanted.setUp?.task) wanted.title = firstLine(wanted.setUp.task, TITLE_LENGTH);
    }
    const outcome = await this.#serial.run(() =>
      this.#checkAndStart(wanted, adapter, request, { sandbox, past, via: remote?.via }),
    );
    if (outcome.kind === 'started' && earlier) await handOver(supervisor, earlier, outcome.sessionId);
    if (outcome.kind !== 'started' || target.kind !== 'new' || !target.prompt || wanted.setUp) return outcome;
    const { text, unrecorded } = earlier
      ? await continuationPrompt(this.#deps.store, supervisor.session(earlier), target.prompt)
      : { text: target.prompt };
    await supervisor.send(outcome.sessionId, text, {
      unrecorded,
      literal: earlier !== undefined || remote !== undefined,
    });
    return outcome;
  }

  async #newSession(target: Extract<LaunchRequest['target'], { kind: 'new' }>): Promise<Session> {
    const { repos, worktrees, clock } = this.#deps;
    const settings = this.#deps.settings();
    const worktree = target.worktree ? worktrees.require(target.worktree) : undefined;
    const repoPath = worktree?.repoPath ?? (await realTarget(target.repoPath));
    const earlier = target.continues ? this.#deps.supervisor.session(target.continues) : undefined;
    const original = target.forks && this.#deps.supervisor.session(target.forks.sessionId);
    const sameFolder = earlier ?? (worktree ? undefined : original);
    const agentId =
      original?.agentId ?? target.agentId ?? (repos.originOf(repoPath) === 'demo' ? DEMO_AGENT : settings.defaultAgent);
    return {
      id: randomUUID(),
      repoPath,
      folder: sameFolder?.folder ?? (await subfolderOf(worktree?.path ?? repoPath, target.subfolder)),
      title: earlier?.title,
      agentId,
      model: target.model ?? original?.model ?? (settings.agents[agentId]?.model?.trim() || undefined),
      effort: target.effort ?? original?.effort,
      planning: (target.planning ?? (earlier ?? original)?.planning) || undefined,
      mode: target.mode ?? original?.mode ?? settings.defaultMode,
      sandbox:
        (target.sandbox ?? earlier?.sandbox ?? (original && !!original.sandbox) ?? settings.sandbox.enabled) ||
        undefined,
      state: 'starting',
      createdAt: clock.now(),
      updatedAt: clock.now(),
      usage: NO_USAGE,
    };
  }

  async #checkAndStart(
    wanted: Session,
    adapter: Adapter,
    request: LaunchRequest,
    { sandbox, past, via }: { sandbox?: CheckResult; past?: Inheritance; via?: string },
  ): Promise<LaunchOutcome> {
    const { supervisor, repos, worktrees, store } = this.#deps;
    const sessionId = wanted.id;
    const resuming = request.target.kind === 'resume';
    const earlier = request.target.kind === 'new' ? request.target.continues : undefined;
    if (resuming && (await supervisor.isRunning(sessionId))) return { kind: 'started', sessionId };

    const folder = await realTarget(wanted.folder);
    const settings = this.#deps.settings();
    const results = runChecks({
      folder,
      exists: (await kindOfPath(folder)) === 'folder',
      covered: await repos.covers(worktrees.at(folder)?.repoPath ?? folder),
      isGit: await this.#deps.git.topLevel(folder).then((top) => top !== undefined, problemOf),
      mode: wanted.mode,
      capabilities: adapter.capabilities,
      hubRunId: wanted.hubRunId,
      // The session that this one takes over from is about to free its folder and its place.
      running: supervisor.running().filter(({ id }) => id !== earlier),
      alongside: request.alongside ?? [],
      settings,
    });
    if (sandbox) results.push(sandbox);
    const ends = ({ problem, question }: CheckResult): unknown => problem ?? question;
    const trust = results.some(ends)
      ? undefined
      : await checkTrust(this.#deps, { ...wanted, folder }, adapter, request.trust);
    if (trust) results.push(trust.result);

    // Showing the session that already runs helps more than saying that there is no room for another.
    const ending = results.find((result) => result.check !== 'capacity' && ends(result)) ?? results.find(ends);
    if (ending) {
      await store.commit((tx) => this.#audit(tx, results, wanted, resuming ? sessionId : undefined, via));
      if (ending.question) return ending.question;
      throw new LaunchRefused(ending);
    }

    const lowered = whyModeUnavailable(wanted, settings, adapter.capabilities);
    const latest = resuming ? supervisor.session(sessionId) : wanted;
    const session: Session = {
      ...latest,
      ...past?.fields,
      folder,
      mode: lowered ? 'ask' : wanted.mode,
      state: 'starting',
      problem: undefined,
      cutOff: undefined,
      attention: undefined,
      archived: undefined,
      inTerminalSince: undefined,
      hubRunId: wanted.hubRunId,
    };
    await store.commit((tx) => {
      tx.sessions.put(session);
      past?.write(tx);
      this.#audit(tx, results, session, sessionId, via);
      trust?.remember(tx);
    });
    const { timeline } = await supervisor.start(session, adapter);
    if (past) timeline.notice('info', past.notice);
    if (lowered) timeline.notice('warning', { message: lowered });
    if (session.mode === 'reviewer') timeline.notice('warning', reviewerWarning(adapter.capabilities));
    const unenforceable = this.#deps.policy.unenforceableRules(session, adapter.capabilities);
    if (unenforceable.length > 0) {
      const hint = 'It can make some calls of these kinds without asking. They are recorded as unreviewed.';
      timeline.notice('warning', {
        message: `${adapter.name} cannot be held to ${plural(unenforceable.length, 'deny rule')}: ${unenforceable.join(', ')}`,
        hint,
      });
    }
    return { kind: 'started', sessionId };
  }

  /** Only an unattended launch depends on it. Any other session goes without a sandbox that it cannot have, and says so. */
  async #checkSandbox(wanted: Session, adapter: Adapter): Promise<CheckResult | undefined> {
    const { sandboxAccess, settings } = this.#deps;
    const unattended = wanted.mode === 'unattended' && !whyModeUnavailable(wanted, settings(), adapter.capabilities);
    if (!unattended || !(wanted.sandboxNext ?? wanted.sandbox)) return undefined;
    try {
      await sandboxAccess.require(wanted, adapter);
      return { check: 'sandbox', passed: true, reason: 'Its commands run in the sandbox.' };
    } catch (error) {
      const cause = problemOf(error);
      const reason = `An unattended session needs its sandbox. ${cause.message}`;
      return { check: 'sandbox', passed: false, reason, problem: { ...cause, message: reason } };
    }
  }

  #audit(tx: Transaction, results: CheckResult[], session: Session, sessionId: string | undefined, via?: string): void {
    for (const { check, passed, reason } of results) {
      const decision = {
        outcome: passed ? 'allowed' : 'denied',
        by: 'gatehouse',
        reason: via ? `Asked for by ${via}. ${reason}` : reason,
      } as const;
      tx.audit.put(checkEntry({ ...session, id: sessionId }, check, decision, this.#deps.clock.now()));
    }
  }
}
