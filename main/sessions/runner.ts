import { randomUUID } from 'node:crypto';
import type { SlashCommand } from '../../shared/agent.ts';
import { messageOf, type Problem, ProblemError, problemOf } from '../../shared/problem.ts';
import { addUsage, NO_USAGE, type Session } from '../../shared/session.ts';
import type { SettingsState } from '../../shared/settings.ts';
import { firstLine } from '../../shared/text.ts';
import type { NoticeItem, TurnItem } from '../../shared/transcript.ts';
import type { Adapter, AgentEvent, AgentHost, Connection, Prompt, ToolEnd } from '../agents/adapter.ts';
import { type GateServices, SessionGate } from '../gate/session-gate.ts';
import { FollowUp } from './follow-up.ts';
import { Journal, type JournalServices } from './journal.ts';
import { type Effect, type LifecycleEvent, STARTING, stateOf, step } from './lifecycle.ts';
import { Timeline } from './timeline.ts';

export interface RunnerServices extends GateServices, JournalServices {
  settings: () => SettingsState;
  /** The agent may have changed files in this session's folder. */
  onTurnEnd: (session: Session) => void;
}

export interface RunnerStart {
  session: Session;
  itemCount: number;

  adapter: Adapter;
  connect: (host: AgentHost) => Promise<Connection>;
}

const TITLE_LENGTH = 80;
const REQUESTS_FOR_GUARDIAN = 4;

/** One run of one session: from the agent's start to its exit. */
export class Runner {
  readonly journal: Journal;
  commands: SlashCommand[] = [];
  readonly adapter: Adapter;
  readonly #followUp = new FollowUp();
  readonly #services: RunnerServices;
  readonly #timeline: Timeline;
  readonly #gate: SessionGate;
  readonly #connection: Promise<Connection | void>;
  readonly #finished = Promise.withResolvers<void>();
  readonly #held: Prompt[] = [];
  #lifecycle = STARTING;
  #requests: string[] = [];
  #turn?: { startedAt: number; usage: Session['usage'] };

  constructor(services: RunnerServices, { session, itemCount, adapter, connect }: RunnerStart) {
    this.adapter = adapter;
    this.#services = services;
    const journal = (this.journal = new Journal(services, session, itemCount));
    const timeline = (this.#timeline = new Timeline(journal));
    const gate = (this.#gate = new SessionGate(
      {
        current: () => journal.session,
        commit: (write) => journal.commit(write),
        showCall: (call, decision) => timeline.showCall(call, decision),
        showReview: (call, review) => timeline.showReview(call, review),
        showQuestion: (id, question, decision) => timeline.showQuestion(id, question, decision),
        requests: () => this.#requests,
        reviewEnded: ({ costUsd = 0, tokens = 0 }) => {
          const before = journal.session.guardian ?? { reviews: 0, tokens: 0, costUsd: 0 };
          journal.patch({
            guardian: {
              reviews: before.reviews + 1,
              tokens: before.tokens + tokens,
              costUsd: before.costUsd + costUsd,
            },
          });
        },
        waitingChanged: (count) => this.#advance({ type: 'waiting', count }),
      },
      services,
    ));
    this.#connection = connect({
      emit: (event) => this.#receive(event),
      screen: (call) => gate.screen(call),
      approve: async (call, options) => {
        const verdict = await gate.approve(call, options);
        if (adapter.capabilities.denialEndsTurn) this.#followUp.note(verdict);
        return verdict;
      },
      usesOwnReviewer: () => journal.session.mode === 'reviewer',
      reviewed: (id, call, review) => gate.reviewed(id, call, review),
      ask: (question, signal) => gate.ask(question, signal),
    }).catch((error) => this.#advance({ type: 'exit', problem: problemOf(error) }));
  }

  /** Resolves once the agent has gone and everything about it is on disk. */
  get finished(): Promise<void> {
    return this.#finished.promise;
  }

  /** Resolves once the prompt is on disk. Only then does the agent get it. */
  async send(text: string, automatic?: boolean): Promise<void> {
    const objection = this.adapter.objectionTo?.(text);
    if (objection) throw new ProblemError(objection);
    if (this.#lifecycle.phase !== 'starting' && this.#lifecycle.phase !== 'running') {
      throw new ProblemError({
        message: 'This session is stopping.',
        hint: 'Send your message again once it has stopped.',
      });
    }
    const prompt = { id: randomUUID(), text };
    if (!automatic) this.#followUp.personSpoke();
    if (!automatic) this.#requests = [...this.#requests, text].slice(-REQUESTS_FOR_GUARDIAN);
    this.#timeline.prompt(prompt.id, text, automatic);
    this.#advance({ type: 'storing' });
    this.journal.patch({ title: this.journal.session.title ?? firstLine(text, TITLE_LENGTH) });
    try {
      await this.journal.commit((tx) => automatic ?? tx.drafts.put(this.journal.session.id, ''));
    } catch (error) {
      this.#timeline.settlePrompt(prompt.id, 'unconfirmed');
      this.#advance({ type: 'unsent' });
      const hint = 'Check that the disk has room, then send it again.';
      throw new ProblemError({
        message: 'Your message could not be saved, so it was not sent.',
        hint,
        detail: messageOf(error),
      });
    }
    this.#held.push(prompt);
    this.#advance({ type: 'prompt' });
  }

  interrupt(): void {
    this.#advance({ type: 'interrupt' });
  }

  stop(): void {
    this.#advance({ type: 'stop' });
  }

  notice(level: NoticeItem['level'], problem: Problem): void {
    this.#timeline.notice(level, problem);
  }

  /** For when the settings have changed. */
  reconsider(): Promise<void> {
    return this.#gate.reconsider();
  }

  #receive(event: AgentEvent): void {
    const [journal, timeline] = [this.journal, this.#timeline];
    if (this.#lifecycle.phase === 'stopped' || this.#lifecycle.phase === 'failed') return;
    if (event.type !== 'activity' && event.type !== 'busy') journal.patch({ activity: undefined });
    switch (event.type) {
      case 'ready':
        journal.patch({ billing: event.billing });
        return this.#advance(event);
      case 'busy':
        this.#beginTurn();
        return this.#advance(event);
      case 'idle':
      case 'exit':
        return this.#advance(event);
      case 'resume-token':
        return void journal.save((tx) => tx.sessions.setResumeToken(journal.session.id, event.token));
      case 'model':
        return journal.patch({ activeModel: event.name });
      case 'activity':
        return journal.patch({ activity: event.text });
      case 'planning':
        return journal.patch({ planning: event.on || undefined });
      case 'prompt-taken':
        return timeline.settlePrompt(event.id, 'taken');
      case 'text':
        this.#beginTurn();
        return timeline.text(event);
      case 'text-end':
        return timeline.endText(event.id);
      case 'tool-start':
        return timeline.startTool(event.call, event.revised);
      case 'tool-background':
        return timeline.leaveRunning(event.id);
      case 'commands':
        return void (this.commands = event.commands);
      case 'context':
        return journal.patch({ context: { used: event.used, size: event.size } });
      case 'context-lost':
        return timeline.notice('info', {
          message: `The conversation was ${event.cause === 'clear' ? 'cleared' : 'compacted'}.`,
        });
      case 'limit':
        return;
      case 'tool-end':
        return this.#endTool(event);
      case 'notice':
        return timeline.notice(event.level, event.problem);
      case 'usage':
        if (this.#turn) this.#turn.usage = addUsage(this.#turn.usage, event.usage);
        return journal.patch({ usage: addUsage(journal.session.usage, event.usage) });
      case 'turn-end':
        return this.#endTurn(event.outcome);
    }
  }

  #beginTurn(): { startedAt: number; usage: Session['usage'] } {
    return (this.#turn ??= { startedAt: this.#services.clock.now(), usage: NO_USAGE });
  }

  #endTurn(outcome: TurnItem['outcome']): void {
    const { startedAt, usage } = this.#beginTurn();
    this.#turn = undefined;
    this.journal.append<TurnItem>({ kind: 'turn', outcome, usage, durationMs: this.#services.clock.now() - startedAt });
    this.#services.onTurnEnd(this.journal.session);
    const next = this.#followUp.take();
    if (outcome !== 'completed' || !next) return;
    if (next === 'exhausted')
      return this.notice('warning', {
        message: 'The agent keeps running into denials, so it has not been sent on.',
        hint: 'Tell it what to do instead.',
      });
    this.send(next.prompt, true).catch((error) => this.#services.log.warn('A follow-up was not sent', error));
  }

  #endTool(end: ToolEnd): void {
    const call = this.#timeline.openCall(end.id);
    const unreviewed = call !== undefined && this.#gate.noteEnd(call, end);
    this.#timeline.endTool(end);
    const expected =
      this.journal.session.mode === 'reviewer' ||
      (call && this.adapter.capabilities.neverSubmits.includes(call.action.kind));
    if (!unreviewed || expected || (call.action.kind === 'other' && call.action.bookkeeping)) return;
    this.notice('warning', {
      message: `${this.adapter.name} ran a call without asking. It is recorded as unreviewed.`,
      hint: "Check the agent's own flags, settings and hooks for anything that approves or rewrites calls.",
    });
  }

  #advance(event: LifecycleEvent): void {
    const [lifecycle, effects] = step(this.#lifecycle, event);
    this.#lifecycle = lifecycle;
    this.journal.patch({ state: stateOf(lifecycle), problem: lifecycle.problem });
    for (const effect of effects) this.#perform(effect);
  }

  #perform(effect: Effect): void {
    const withConnection = (use: (connection: Connection) => void): void => {
      this.#connection
        .then((connection) => connection && use(connection))
        .catch((error) => this.#services.log.error(effect, error));
    };
    switch (effect) {
      case 'deliver-prompts': {
        const prompts = this.#held.splice(0);
        this.#beginTurn();
        return withConnection((connection) => prompts.forEach((prompt) => connection.send(prompt)));
      }
      case 'interrupt-agent':
        return withConnection((connection) => {
          // In this order, or the agent would take the withdrawal for a denial and carry on.
          connection.interrupt();
          this.#gate.withdrawAll();
        });
      case 'stop-agent':
        return withConnection((connection) => connection.stop());
      case 'close-gate':
        return this.#gate.close();
      case 'end-turn':
        return this.#timeline.settle();
      case 'finish':
        return void this.#finish();
    }
  }

  async #finish(): Promise<void> {
    await this.#gate.drained();
    this.#timeline.close();
    if (this.#lifecycle.problem) this.notice('error', this.#lifecycle.problem);
    this.journal.patch({ activity: undefined, planning: undefined });
    await this.journal.save();
    this.#services.onTurnEnd(this.journal.session);
    this.#finished.resolve();
  }
}
