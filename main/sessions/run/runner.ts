import type { SlashCommand } from '../../../shared/agent.ts';
import { type Problem, ProblemError } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import type { SettingsState } from '../../../shared/settings.ts';
import type { TurnItem } from '../../../shared/transcript.ts';
import type { Adapter, AgentEvent } from '../../agents/adapter.ts';
import type { Cancel } from '../../common/clock.ts';
import type { SessionGate } from '../../gate/session-gate.ts';
import type { Checkpoints } from '../../repos/checkpoints/checkpoints.ts';
import { CLEAR, recordClear, textAfterClear } from '../record/forgetting.ts';
import type { RecordedSession } from '../record/recorded-session.ts';
import { TurnCheckpoints } from '../record/turn-checkpoints.ts';
import { AgentRun, type AgentRunServices, missingFolderProblem } from './agent-run.ts';
import { attentionAfter } from './attention.ts';
import type { Breaker } from './breaker.ts';
import { FollowUp } from './follow-up.ts';
import {
  type Effect,
  isAtRest,
  isCrash,
  type LifecycleEvent,
  restartDelayMs,
  STARTING,
  stateOf,
  step,
} from './lifecycle.ts';
import { LimitTimer } from './limit-timer.ts';
import { Planner } from './planner.ts';
import { PromptDelivery, type SendOptions } from './prompt-delivery.ts';
import { QueueSender } from './queue-sender.ts';
import { followMove, type MoveServices } from './relocation.ts';
import type { RunSandbox } from './run-sandbox.ts';
import { StallGuard } from './stall-guard.ts';
import type { Activity } from './watchdog.ts';

export interface RunnerServices extends AgentRunServices, MoveServices {
  settings: () => SettingsState;
  breaker: Breaker;
  checkpoints: Checkpoints;
  /** The agent may have changed files in this session's folder. */
  onTurnEnd: (session: Session) => void;
}

export const AT_WORK: Problem = {
  message: 'The agent is in the middle of a turn.',
  hint: 'Let it finish or interrupt it, then try again.',
};
export const CARRY_ON =
  'You were cut off in the middle of your work. A call that was waiting did not run. Check what was done, then carry on.';
export const NOW_CONTAINED =
  'The sandbox is on now. The call that was waiting did not run, so make it again and carry on.';
const AFTER_LIMIT = 'The usage limit has reset. Carry on.';
const OWN_TURN = 'The agent went on by itself';
const INTERRUPT_BEFORE_STOP_MS = 500;

/** Keeps a session's agent running, across any restarts. It feeds the lifecycle its events, and runs its effects. */
export class Runner {
  readonly record: RecordedSession;
  readonly adapter: Adapter;
  readonly queue: QueueSender;
  commands: SlashCommand[] = [CLEAR];
  readonly #services: RunnerServices;
  readonly #stalls: StallGuard;
  readonly #limit: LimitTimer;
  readonly #checkpoints: TurnCheckpoints;
  /** Absent for an agent with a plan mode of its own. */
  readonly #planner?: Planner;
  readonly #followUp = new FollowUp();
  readonly #ready = Promise.withResolvers<boolean>();
  readonly #finished = Promise.withResolvers<void>();
  readonly #prompts: PromptDelivery;
  #run: AgentRun;
  #lifecycle = STARTING;
  #cancelRestart?: Cancel;
  #onceIdle?: () => void;
  /** How the last turn ended. It is kept until the agent is idle, which is when the person is told. */
  #outcome?: TurnItem['outcome'];
  /** True when a turn was cut off by something other than the person. */
  #cutOff = false;
  /** What the agent is told after that. */
  #carryOn = CARRY_ON;
  /** True while the agent's sandbox is one that was built for another folder. */
  #sandboxOutdated = false;

  constructor(services: RunnerServices, record: RecordedSession, adapter: Adapter) {
    this.#services = services;
    this.record = record;
    this.adapter = adapter;
    this.#checkpoints = new TurnCheckpoints(services.checkpoints, record);
    this.#prompts = new PromptDelivery(record, this.#checkpoints);
    this.#planner = adapter.capabilities.ownPlanMode ? undefined : new Planner(() => record.session);
    this.queue = new QueueSender(record, services.store, {
      isFree: () => stateOf(this.#lifecycle) === 'idle' && !this.#cutOff,
      send: (text, options) => this.send(text, options),
    });
    this.#limit = new LimitTimer(services.clock, () => this.sendAutomatic(AFTER_LIMIT));
    this.#stalls = new StallGuard(
      {
        doing: () => this.#activity(),
        lastActivity: () => record.session.doing ?? 'starting the turn',
        show: (on, quiet) => {
          record.journal.patch({ quiet, attention: quiet && { kind: 'stalled', since: quiet.since } });
          this.#advance({ type: 'stalled', on });
        },
        warn: (problem) => record.timeline.notice('warning', problem),
        interrupt: () => this.#advance({ type: 'interrupt' }),
        send: (text) => this.sendAutomatic(text),
        restart: (problem) => this.#run.tell((connection) => connection.stop(problem)),
      },
      services.clock,
      () => services.settings().values.stallSeconds * 1000,
    );
    this.#run = this.#startAgent();
    if (record.session.limit?.continues) this.continueAfterLimit(true);
  }

  /** Resolves true when the agent is first ready for a message, and false if the session ends before that. */
  get ready(): Promise<boolean> {
    return this.#ready.promise;
  }

  /** Resolves once the agent has gone and everything about it is on disk. */
  get finished(): Promise<void> {
    return this.#finished.promise;
  }

  /** The gate of the agent's current process. */
  get gate(): SessionGate {
    return this.#run.gate;
  }

  get tasks(): Pick<AgentRun, 'taskOutput' | 'stopTask'> {
    return this.#run;
  }

  get sandbox(): RunSandbox {
    return this.#run.sandbox;
  }

  get isAtRest(): boolean {
    return isAtRest(this.#lifecycle);
  }

  /** Resolves once the prompt is on disk. Only then does the agent get it. */
  async send(text: string, options: SendOptions = {}): Promise<void> {
    const { automatic, literal = automatic, onAccepted } = options;
    const refusal = this.adapter.refuseMessage?.(text);
    if (refusal) throw new ProblemError(refusal);
    if (!['starting', 'running', 'restarting'].includes(this.#lifecycle.phase))
      throw new ProblemError({
        message: 'This session is stopping.',
        hint: 'Send your message again once it has stopped.',
      });
    const afterClear = literal || this.adapter.capabilities.ownClear ? undefined : textAfterClear(text);
    if (afterClear !== undefined) return this.#clear(text, afterClear, options);
    onAccepted?.();
    if (!automatic) this.#personActed();
    const stored = this.#prompts.store(text, options);
    this.#limit.cancel();
    this.#advance({ type: 'storing' });
    try {
      await stored;
    } catch (error) {
      this.#advance({ type: 'unsent' });
      throw error;
    }
    this.#advance({ type: 'prompt' });
  }

  /** Sends a prompt that Gatehouse wrote. */
  sendAutomatic(text: string): void {
    this.send(text, { automatic: true }).catch((error) =>
      this.#services.log.warn('An automatic prompt was not sent', error),
    );
  }

  interrupt(): void {
    this.#personActed();
    this.#advance({ type: 'interrupt' });
  }

  stop(): void {
    this.#advance({ type: 'stop' });
  }

  /** Ends the wait for a restart. */
  restartNow(): void {
    this.#advance({ type: 'restart-due' });
  }

  /** Interrupts the agent while the store cannot be written, and sends it on afterwards. */
  pause(paused: boolean): void {
    if (paused && this.#lifecycle.busy) {
      this.#cutOff = true;
      this.#advance({ type: 'interrupt' });
    }
    if (!paused) void this.record.journal.save().then(() => this.#continueCutOffTurn());
  }

  continueAfterLimit(continues: boolean): void {
    const { limit } = this.record.session;
    if (limit) this.record.journal.patch({ limit: { ...limit, continues } });
    if (continues && limit?.resetsAt !== undefined) this.#limit.set(limit.resetsAt);
    else this.#limit.cancel();
  }

  /** Starts the agent afresh, once it is idle, with the sandbox as `sandboxNext` has it. */
  applySandbox(): void {
    // The person who turns it on from an approval should not have to answer the rest of the turn's.
    if (this.record.session.sandboxNext && this.#onlyAwaitsApproval()) {
      this.#carryOn = NOW_CONTAINED;
      this.#cutOff = true;
      this.#advance({ type: 'interrupt' });
    }
    if (this.record.session.sandboxNext !== undefined) this.#advance({ type: 'reload' });
  }

  setModel(model: string): Promise<void> {
    return this.#run.withConnection((connection) => connection.setModel(model));
  }

  setEffort(effort: string | undefined): Promise<void> {
    return this.#run.withConnection((connection) => connection.setEffort?.(effort));
  }

  /** For when the person has switched planning on or off. */
  async applyPlanning(): Promise<void> {
    this.#planner?.withdraw();
    // Otherwise the agent learns of it with its next message.
    if (this.#lifecycle.busy) this.#run.tell((connection) => connection.setPlanning?.(!!this.record.session.planning));
    await this.gate.reconsider();
  }

  /** Starts the agent again, from the resume token that `change` stores. */
  async changeMemory(change: (record: RecordedSession) => void): Promise<void> {
    if (!this.isAtRest) throw new ProblemError(AT_WORK);
    change(this.record);
    this.#run.outdated = true;
    this.#personActed();
    this.#limit.cancel();
    this.#advance({ type: 'replace' });
    await this.record.journal.commit();
  }

  /** `/clear` for an agent that lacks it. `rest` is what followed the command, and begins the new conversation. */
  async #clear(text: string, rest: string, { onAccepted, ...options }: SendOptions): Promise<void> {
    if (!this.isAtRest && !onAccepted) return this.queue.add(text);
    await this.changeMemory((record) => {
      onAccepted?.();
      recordClear(record);
    });
    if (rest) await this.send(rest, options);
  }

  /** For a turn that the agent starts by itself, as when a command in the background ends. */
  #checkpointOwnTurn(): void {
    if (this.#checkpoints.isOpen || this.#lifecycle.phase !== 'running') return;
    const begun = this.#checkpoints.begin(OWN_TURN);
    this.#run.holdCalls(() => begun);
  }

  #onlyAwaitsApproval(): boolean {
    const waiting = this.#services.pending.of(this.record.session.id);
    const approvals = waiting.length > 0 && waiting.every(({ kind }) => kind === 'approval');
    return approvals && this.#lifecycle.busy && this.#run.backgroundTasks === 0 && !this.record.timeline.toolsAtWork();
  }

  #personActed(): void {
    this.#cutOff = false;
    this.#followUp.personSpoke();
    this.#planner?.withdraw();
    this.#stalls.note({ type: 'person', now: this.#services.clock.now() });
  }

  #activity(): Activity {
    const { phase, busy, waiting } = this.#lifecycle;
    if (phase !== 'running' || !busy) return 'nothing';
    const tools = this.record.timeline.toolsAtWork();
    if (waiting > 0 || tools === 'in-review') return 'waiting';
    return tools === 'running' || this.#run.backgroundTasks > 0 ? 'tool' : 'thinking';
  }

  #startAgent(): AgentRun {
    this.#sandboxOutdated = false;
    return new AgentRun(this.adapter, this.record, this.#services, {
      onEvent: (event) => this.#onEvent(event),
      onMoved: (folder) => this.#onMoved(folder),
      onWaitingChanged: (count) => this.#advance({ type: 'waiting', count }),
      onVerdict: (verdict) => {
        if (this.adapter.capabilities.denialEndsTurn) this.#followUp.note(verdict);
      },
    });
  }

  #onEvent(event: AgentEvent): void {
    if (event.type === 'exit') {
      void this.#onExit(event);
      return;
    }
    const now = this.#services.clock.now();
    const progress = event.type === 'text' || event.type === 'tool-start' || event.type === 'tool-end';
    this.#stalls.note({ type: 'heard', now, progress });
    this.#planner?.follow(event);
    switch (event.type) {
      case 'ready':
        this.#continueCutOffTurn();
        return this.#advance(event);
      case 'busy':
        this.#checkpointOwnTurn();
        return this.#advance(event);
      case 'commands':
        this.commands = [...event.commands.filter(({ name }) => name !== CLEAR.name), CLEAR];
        return;
      case 'turn-end':
        return this.#onTurnEnd(event.outcome);
      case 'limit':
        // A reset time in the past would retry without end.
        return this.continueAfterLimit(
          this.#services.settings().values.continueAfterLimit && (event.resetsAt ?? 0) > now,
        );
      case 'idle':
        this.#stalls.note(event);
        this.#advance(event);
        return this.#onceIdle?.();
      default:
        return;
    }
  }

  /** A boundary is fixed while anything runs in it, so a contained agent is started again in its new folder. */
  async #onMoved(folder: string): Promise<void> {
    const outcome = await followMove(this.record, this.adapter, folder, this.#checkpoints, this.#services);
    if (outcome === 'untrusted') return this.stop();
    if (outcome === 'stayed' || !this.record.session.sandbox) return;
    this.#sandboxOutdated = true;
    this.#cutOff = this.#lifecycle.busy;
    this.#advance({ type: this.#lifecycle.busy ? 'interrupt' : 'reload' });
  }

  #onTurnEnd(outcome: TurnItem['outcome']): void {
    this.#outcome = outcome;
    this.#stalls.note({ type: 'turn-end', outcome });
    this.#services.onTurnEnd(this.record.session);
    if (this.#lifecycle.phase === 'running' && !this.#cutOff) this.queue.turnEnded(outcome);
    const next = this.#followUp.take();
    const plan = this.#planner?.take();
    if (outcome !== 'completed') return;
    if (!next) return plan && this.#lifecycle.storing === 0 ? void this.#propose(plan) : undefined;
    if (next !== 'exhausted') return this.sendAutomatic(next.prompt);
    this.record.timeline.notice('warning', {
      message: 'The agent keeps running into denials, so it has not been sent on.',
      hint: 'Tell it what to do instead.',
    });
  }

  /** The session counts as busy until the answer is on its way, so that no queued message gets in between. */
  async #propose(plan: string): Promise<void> {
    const run = this.#run;
    this.#advance({ type: 'storing' });
    void this.#checkpoints.end();
    const message = await this.#planner?.propose((signal) => run.gate.ask({ kind: 'plan', plan }, signal));
    this.#outcome = undefined;
    if (message) this.sendAutomatic(message);
    this.#advance({ type: 'unsent' });
  }

  #continueCutOffTurn(): void {
    if (this.#cutOff && !this.#prompts.holdsAny) this.sendAutomatic(this.#carryOn);
    this.#carryOn = CARRY_ON;
    this.#cutOff = false;
  }

  async #onExit({ problem: reported, startAfresh }: AgentEvent & { type: 'exit' }): Promise<void> {
    const { breaker, clock } = this.#services;
    const { session } = this.record;
    this.gate.close();
    const unasked = reported?.lasting || isCrash(this.#lifecycle, reported);
    const missing = unasked ? await missingFolderProblem(session.folder) : undefined;
    const problem = missing ?? reported;
    await this.#run.sandbox.close();
    await this.gate.drained();
    this.#advance({
      type: 'exit',
      problem,
      startAfresh,
      breaker: isCrash(this.#lifecycle, problem) ? breaker.crashed(session, clock.now()) : undefined,
    });
  }

  /** The only place where the lifecycle changes. */
  #advance(event: LifecycleEvent): void {
    const [lifecycle, effects] = step(this.#lifecycle, event);
    this.#lifecycle = lifecycle;
    const state = stateOf(lifecycle);
    const attention = attentionAfter(this.record, state, this.#outcome, this.#services.clock.now());
    this.record.journal.patch({ state, attention, problem: lifecycle.problem });
    if (lifecycle.phase === 'running') this.#ready.resolve(true);
    if (state === 'idle') {
      this.#outcome = undefined;
      this.record.denials = [];
      void this.#checkpoints.end();
    }
    for (const effect of effects) this.#runEffect(effect);
    this.#stalls.update();
    const outdated = this.#sandboxOutdated || this.record.session.sandboxNext !== undefined;
    if (state === 'idle' && outdated) this.#advance({ type: 'reload' });
    else if (state === 'idle') this.queue.sendNext();
  }

  #runEffect(effect: Effect): void {
    const run = this.#run;
    switch (effect) {
      case 'deliver-prompts':
        return this.#prompts.deliver(run, this.#planner);
      case 'interrupt-agent':
        return run.tell((connection) => {
          // In this order, or the agent would take the withdrawal for a denial and carry on.
          connection.interrupt();
          run.gate.withdrawAll();
        });
      case 'stop-agent':
        return this.#stopAgent();
      case 'close-gate':
        return run.gate.close();
      case 'end-turn':
        return this.record.timeline.closeForegroundWork();
      case 'schedule-restart':
        return this.#scheduleRestart();
      case 'start-agent':
        this.#cancelRestart?.();
        this.record.closeOpenWork();
        this.record.journal.patch({ restartAt: undefined });
        this.#run = this.#startAgent();
        return;
      case 'finish':
        void this.#finish();
        return;
    }
  }

  /** A busy agent is interrupted first, so that it can save its own copy of the conversation. */
  #stopAgent(): void {
    const terminate = (): void => this.#run.stop();
    if (!this.#lifecycle.busy) return terminate();
    this.#run.tell((connection) => connection.interrupt());
    const cancelTimer = this.#services.clock.after(INTERRUPT_BEFORE_STOP_MS, terminate);
    this.#onceIdle = () => {
      cancelTimer();
      terminate();
    };
  }

  #scheduleRestart(): void {
    const { clock } = this.#services;
    const { record } = this;
    const delayMs = restartDelayMs(this.#lifecycle);
    this.#cutOff ||= record.midTurn;
    record.closeOpenWork();
    void record.continuations.write('restart');
    this.#stalls.note({ type: 'restarted', now: clock.now() });
    if (this.#lifecycle.problem) record.timeline.notice('warning', this.#lifecycle.problem);
    record.journal.patch({ restartAt: clock.now() + delayMs });
    this.#cancelRestart = clock.after(delayMs, () => this.restartNow());
  }

  async #finish(): Promise<void> {
    const { record } = this;
    this.#cancelRestart?.();
    this.#limit.cancel();
    if (this.#lifecycle.problem) record.timeline.notice('error', this.#lifecycle.problem);
    await this.gate.drained();
    await this.#prompts.settled();
    record.closeOpenWork();
    record.timeline.dropHeldPrompts();
    await Promise.all([this.#checkpoints.end(), record.continuations.write('stop')]);
    await record.addSummary();

    record.journal.patch({ restartAt: undefined });
    await record.journal.save();
    this.#services.onTurnEnd(record.session);
    this.#finished.resolve();
    this.#ready.resolve(false);
  }
}
