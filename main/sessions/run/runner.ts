import { randomUUID } from 'node:crypto';
import { messageOf, type Problem, ProblemError } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import type { SettingsState } from '../../../shared/settings.ts';
import { firstLine } from '../../../shared/text.ts';
import type { NoticeItem, TurnItem } from '../../../shared/transcript.ts';
import type { Adapter, AgentEvent, Prompt } from '../../agents/adapter.ts';
import type { Cancel } from '../../common/clock.ts';
import { Serial } from '../../common/serial.ts';
import type { Checkpoints } from '../../repos/checkpoints.ts';
import { ContinuationWriter } from '../record/continuation-writer.ts';
import { AgentRun, type AgentRunServices, folderGone } from './agent-run.ts';
import { attentionAfter } from './attention.ts';
import type { Breaker } from './breaker.ts';
import { FollowUp } from './follow-up.ts';
import { Journal, type JournalServices } from '../record/journal.ts';
import { type Effect, isCrash, type LifecycleEvent, restartDelayMs, STARTING, stateOf, step } from './lifecycle.ts';
import { LimitTimer } from './limit-timer.ts';
import { Recorder } from '../record/recorded-session.ts';
import { StallGuard } from './stall-guard.ts';
import { TurnCheckpoints } from '../record/turn-checkpoints.ts';

export interface RunnerServices extends AgentRunServices, JournalServices {
  settings: () => SettingsState;
  breaker: Breaker;
  checkpoints: Checkpoints;
  /** The agent may have changed files in this session's folder. */
  onTurnEnd: (session: Session) => void;
}

export interface SendOptions extends Pick<Prompt, 'images' | 'literal'> {
  automatic?: boolean;
  keepsDraft?: boolean;
}

export const CARRY_ON =
  'You were cut off in the middle of your work. A call that was waiting did not run. Check what was done, then carry on.';
const AFTER_LIMIT = 'The usage limit has reset. Carry on.';
const TITLE_LENGTH = 80;
const REQUESTS_FOR_GUARDIAN = 4;
const INTERRUPT_BEFORE_STOP_MS = 500;

/** One run of one session, across any restarts of its agent. It performs the lifecycle's effects. */
export class Runner {
  readonly journal: Journal;
  readonly adapter: Adapter;
  readonly recorder: Recorder;
  readonly #services: RunnerServices;
  readonly #stalls: StallGuard;
  readonly #limit: LimitTimer;
  readonly #continuations: ContinuationWriter;
  readonly #checkpoints: TurnCheckpoints;
  readonly #followUp = new FollowUp();
  readonly #finished = Promise.withResolvers<void>();
  readonly #sending = new Serial();
  readonly #held: Prompt[] = [];
  #attempt: AgentRun;
  #lifecycle = STARTING;
  #requests: string[] = [];
  #cancelRestart?: Cancel;
  #onceIdle?: () => void;
  /** How the last turn ended, until the agent has come to rest. */
  #outcome?: TurnItem['outcome'];
  /** True when a turn was cut off by something other than the person. */
  #cutOff = false;

  constructor(services: RunnerServices, session: Session, adapter: Adapter, itemCount: number) {
    this.#services = services;
    this.adapter = adapter;
    this.journal = new Journal(services, session, itemCount);
    this.recorder = new Recorder(this.journal, adapter, services.clock);
    this.#continuations = new ContinuationWriter(this.journal, services.store, services.log);
    this.#checkpoints = new TurnCheckpoints(services.checkpoints, this.journal, this.recorder);
    this.#limit = new LimitTimer(services.clock, () => this.sendAutomatic(AFTER_LIMIT));
    this.#stalls = new StallGuard(
      {
        doing: () => this.#doing(),
        lastActivity: () => this.recorder.lastActivity,
        show: (on, quiet) => {
          this.journal.patch({ quiet, attention: quiet && { kind: 'stalled', since: quiet.since } });
          this.#advance({ type: 'stalled', on });
        },
        warn: (problem) => this.notice('warning', problem),
        interrupt: () => this.#advance({ type: 'interrupt' }),
        send: (text) => this.sendAutomatic(text),
        restart: (problem) => this.#attempt.tell((connection) => connection.stop(problem)),
      },
      services.clock,
      () => services.settings().values.stallSeconds * 1000,
    );
    this.#attempt = this.#startAgent();
    if (session.limit?.continues) this.continueAfterLimit(true);
  }

  /** Resolves once the agent has gone and everything about it is on disk. */
  get finished(): Promise<void> {
    return this.#finished.promise;
  }

  /** Resolves once the prompt is on disk. Only then does the agent get it. */
  async send(
    text: string,
    { automatic, images, literal = automatic, keepsDraft = automatic }: SendOptions = {},
  ): Promise<void> {
    const objection = this.adapter.refuseMessage?.(text);
    if (objection) throw new ProblemError(objection);
    if (!this.#isOpen())
      throw new ProblemError({
        message: 'This session is stopping.',
        hint: 'Send your message again once it has stopped.',
      });
    if (!automatic) {
      this.#personActed();
      this.#requests = [...this.#requests, text].slice(-REQUESTS_FOR_GUARDIAN);
    }
    // A slash command counts only at the very start of a message.
    const pendingNote = text.trimStart().startsWith('/') ? undefined : this.journal.session.pendingNote;
    const prompt = { id: randomUUID(), text: pendingNote ? `${pendingNote}\n\n${text}` : text, images, literal };
    this.recorder.timeline.prompt(prompt.id, { text, automatic, images: images?.length });
    this.#limit.set();
    this.journal.patch({ title: this.journal.session.title ?? firstLine(text, TITLE_LENGTH), limit: undefined });
    this.#advance({ type: 'storing' });
    const stored = this.journal.commit((tx) => keepsDraft ?? tx.drafts.put(this.journal.session.id, ''));
    try {
      await Promise.all([stored, this.#sending.run(() => this.#prepareFor(text))]);
    } catch (error) {
      this.recorder.timeline.settlePrompt(prompt.id, 'unsent');
      this.#advance({ type: 'unsent' });
      throw new ProblemError({
        message: 'Your message could not be saved, so it was not sent.',
        hint: 'Check that the disk has room, then send it again.',
        detail: messageOf(error),
      });
    }
    if (pendingNote) this.journal.patch({ pendingNote: undefined });
    this.#held.push(prompt);
    this.#advance({ type: 'prompt' });
  }

  sendAutomatic(text: string): void {
    this.send(text, { automatic: true }).catch((error) =>
      this.#services.log.warn('A prompt of our own was not sent', error),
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

  /** While nothing can be recorded, nothing should be done. */
  pause(paused: boolean): void {
    if (paused && this.#lifecycle.busy) {
      this.#cutOff = true;
      this.#advance({ type: 'interrupt' });
    }
    if (!paused) void this.journal.save().then(() => this.#carryOn());
  }

  continueAfterLimit(continues: boolean): void {
    const { limit } = this.journal.session;
    if (limit) this.journal.patch({ limit: { ...limit, continues } });
    this.#limit.set(continues ? limit?.resetsAt : undefined);
  }

  setModel(model: string): Promise<void> {
    return this.#attempt.use((connection) => connection.setModel(model));
  }

  notice(level: NoticeItem['level'], problem: Problem): void {
    this.recorder.timeline.notice(level, problem);
  }

  /** For when the rules or the mode have changed. */
  reconsider(): Promise<void> {
    return this.#attempt.gate.reconsider();
  }

  async #prepareFor(text: string): Promise<void> {
    await this.#checkpoints.begin(text);
    const forgets = /^\s*\/(compact|clear)\b/.exec(text)?.[1];
    if (forgets) await this.#continuations.archive(forgets === 'clear' ? 'clear' : 'compact');
  }

  #isOpen(): boolean {
    return ['starting', 'running', 'restarting'].includes(this.#lifecycle.phase);
  }

  #personActed(): void {
    this.#cutOff = false;
    this.#followUp.personSpoke();
    this.#stalls.note({ type: 'person', now: this.#services.clock.now() });
  }

  #doing(): 'nothing' | 'waiting' | 'tool' | 'thinking' {
    const { phase, busy, waiting } = this.#lifecycle;
    if (phase !== 'running' || !busy) return 'nothing';
    const tools = this.recorder.timeline.toolsAtWork();
    if (waiting > 0 || tools === 'in-review') return 'waiting';
    return tools === 'running' || this.recorder.backgroundTasks > 0 ? 'tool' : 'thinking';
  }

  #startAgent(): AgentRun {
    const { journal, adapter } = this;
    const { timeline } = this.recorder;
    const attempt: AgentRun = new AgentRun(
      adapter,
      {
        current: () => journal.session,
        commit: (write) => journal.commit(write),
        keepTrying: (write) => void journal.save(write),
        showCall: (call, decision) => timeline.showCall(call, decision),
        showReview: (call, review) => timeline.showReview(call, review),
        showQuestion: (id, question, decision) => timeline.showQuestion(id, question, decision),
        requests: () => this.#requests,
        waitingChanged: (count) => this.#advance({ type: 'waiting', count }),
        reviewEnded: (review) => this.recorder.addReview(review),
      },
      this.#services,
      {
        heard: (event) => this.#heard(event, attempt),
        answered: (verdict) => adapter.capabilities.denialEndsTurn && this.#followUp.note(verdict),
      },
    );
    return attempt;
  }

  #heard(event: AgentEvent, { gate }: AgentRun): void {
    if (event.type === 'exit') return void this.#exited(event.problem);
    this.recorder.record(event, gate);
    const progress = event.type === 'text' || event.type === 'tool-start' || event.type === 'tool-end';
    this.#stalls.note({ type: 'heard', now: this.#services.clock.now(), progress });
    if (event.type === 'ready') this.#carryOn();
    if (event.type === 'ready' || event.type === 'busy') this.#advance(event);
    if (event.type === 'turn-end') this.#turnEnded(event.outcome);
    if (event.type === 'context-lost') void this.#continuations.archive(event.cause);
    if (event.type === 'limit') {
      this.journal.patch({ limit: { resetsAt: event.resetsAt } });
      // A time that has passed would retry without end.
      this.continueAfterLimit(
        this.#services.settings().values.continueAfterLimit && (event.resetsAt ?? 0) > this.#services.clock.now(),
      );
    }
    if (event.type !== 'idle') return;
    this.#stalls.note(event);
    this.#advance(event);
    this.#onceIdle?.();
  }

  #turnEnded(outcome: TurnItem['outcome']): void {
    this.#outcome = outcome;
    this.#stalls.note({ type: 'turn-end', outcome });
    this.#services.onTurnEnd(this.journal.session);
    const next = this.#followUp.take();
    if (outcome !== 'completed' || !next) return;
    if (next !== 'exhausted') return this.sendAutomatic(next.prompt);
    this.notice('warning', {
      message: 'The agent keeps running into denials, so it has not been sent on.',
      hint: 'Tell it what to do instead.',
    });
  }

  #carryOn(): void {
    if (this.#cutOff && this.#held.length === 0) this.sendAutomatic(CARRY_ON);
    this.#cutOff = false;
  }

  async #exited(reported: Problem | undefined): Promise<void> {
    const { breaker, clock } = this.#services;
    const { folder, repoPath } = this.journal.session;
    const before = this.#lifecycle;
    this.#attempt.gate.close();
    const problem = (isCrash(before, reported) ? await folderGone(folder) : undefined) ?? reported;
    await this.#attempt.gate.drained();
    // Requests have expired since, but it is the state at the exit that tells a crash from a clean end.
    this.#lifecycle = { ...this.#lifecycle, waiting: before.waiting };
    this.#advance({
      type: 'exit',
      problem,
      breaker: isCrash(this.#lifecycle, problem) ? breaker.crashed(repoPath, clock.now()) : undefined,
    });
  }

  #advance(event: LifecycleEvent): void {
    const [lifecycle, effects] = step(this.#lifecycle, event);
    this.#lifecycle = lifecycle;
    const state = stateOf(lifecycle);
    const attention = attentionAfter(this.journal.session, state, this.#outcome, this.#services.clock.now());
    this.journal.patch({ state, attention, problem: lifecycle.problem });
    if (state === 'idle') {
      this.#outcome = undefined;
      void this.#checkpoints.end();
    }
    for (const effect of effects) this.#perform(effect);
    this.#stalls.update();
  }

  #perform(effect: Effect): void {
    const attempt = this.#attempt;
    switch (effect) {
      case 'deliver-prompts': {
        const prompts = this.#held.splice(0);
        this.recorder.beginTurn(false);
        for (const { id } of prompts) this.recorder.timeline.promptLeft(id);
        return attempt.tell((connection) => prompts.forEach((prompt) => connection.send(prompt)));
      }
      case 'interrupt-agent':
        return attempt.tell((connection) => {
          // In this order, or the agent would take the withdrawal for a denial and carry on.
          connection.interrupt();
          attempt.gate.withdrawAll();
        });
      case 'stop-agent':
        return this.#stopAgent();
      case 'close-gate':
        return attempt.gate.close();
      case 'end-turn':
        return this.recorder.timeline.settle();
      case 'schedule-restart':
        return this.#scheduleRestart();
      case 'start-agent':
        this.#cancelRestart?.();
        this.journal.patch({ restartAt: undefined });
        return void (this.#attempt = this.#startAgent());
      case 'finish':
        return void this.#finish();
    }
  }

  /** An agent that is interrupted first leaves its own record of the conversation in order. */
  #stopAgent(): void {
    const terminate = (): void => this.#attempt.tell((connection) => connection.stop());
    if (!this.#lifecycle.busy) return terminate();
    this.#attempt.tell((connection) => connection.interrupt());
    const cancel = this.#services.clock.after(INTERRUPT_BEFORE_STOP_MS, terminate);
    this.#onceIdle = () => [cancel(), terminate()];
  }

  #scheduleRestart(): void {
    const { clock } = this.#services;
    const delayMs = restartDelayMs(this.#lifecycle);
    this.#cutOff ||= this.recorder.midTurn;
    this.recorder.close();
    void this.#continuations.archive('restart');
    this.#stalls.note({ type: 'restarted', now: clock.now() });
    if (this.#lifecycle.problem) this.notice('warning', this.#lifecycle.problem);
    this.journal.patch({ restartAt: clock.now() + delayMs });
    this.#cancelRestart = clock.after(delayMs, () => this.restartNow());
  }

  async #finish(): Promise<void> {
    this.#cancelRestart?.();
    this.#limit.set();
    if (this.#lifecycle.problem) this.notice('error', this.#lifecycle.problem);
    await this.#attempt.gate.drained();
    await this.#sending.run(() => Promise.resolve());
    this.recorder.close();
    this.recorder.timeline.dropHeldPrompts();
    await Promise.all([this.#checkpoints.end(), this.#continuations.archive('stop')]);
    await this.recorder.summarise(this.#services.store);

    this.journal.patch({ restartAt: undefined });
    await this.journal.save();
    this.#services.onTurnEnd(this.journal.session);
    this.#finished.resolve();
  }
}
