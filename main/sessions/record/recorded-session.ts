import { sep } from 'node:path';
import { type Action, actionInWords } from '../../../shared/action.ts';
import type { SlashCommand } from '../../../shared/agent.ts';
import type { Review } from '../../../shared/review.ts';
import { addUsage, GUARDIAN, NO_USAGE, type Usage } from '../../../shared/session.ts';
import { firstLine, head } from '../../../shared/text.ts';
import type { SummaryItem, TurnItem } from '../../../shared/transcript.ts';
import type { Adapter, AgentEvent, ToolEnd } from '../../agents/adapter.ts';
import type { Clock } from '../../common/clock.ts';
import type { SessionGate } from '../../gate/session-gate.ts';
import type { Store } from '../../store/store.ts';
import type { Journal } from './journal.ts';
import { Timeline } from './timeline.ts';

const inWords = (action: Action, folder: string): string =>
  firstLine(
    action.kind === 'other' ? action.tool : head(actionInWords(action), 1000).replaceAll(folder + sep, ''),
    120,
  );

/** Writes what an agent says into its session's record. */
export class Recorder {
  readonly timeline: Timeline;
  commands: SlashCommand[] = [];
  /** Tasks that the agent says are running in the background. */
  backgroundTasks = 0;
  lastTurn?: TurnItem;
  readonly #journal: Journal;
  readonly #adapter: Adapter;
  readonly #clock: Clock;
  #turn?: { startedAt: number; usage: Usage; takenUp: boolean };

  constructor(journal: Journal, adapter: Adapter, clock: Clock) {
    this.timeline = new Timeline(journal);
    this.#journal = journal;
    this.#adapter = adapter;
    this.#clock = clock;
  }

  /** True once the agent has shown that it is at work on a turn that has not ended. */
  get midTurn(): boolean {
    return this.#turn?.takenUp ?? false;
  }

  get lastActivity(): string {
    return this.#journal.session.doing ?? 'starting the turn';
  }

  beginTurn(takenUp: boolean): void {
    this.#turn ??= { startedAt: this.#clock.now(), usage: NO_USAGE, takenUp };
    this.#turn.takenUp ||= takenUp;
    this.#journal.patch({ turnStartedAt: this.#turn.startedAt });
  }

  /** Counts what the guardian has spent on one of this session's calls. */
  addReview({ costUsd = 0, tokens = 0 }: Review): void {
    const before = this.#journal.session.guardian ?? { reviews: 0, tokens: 0, costUsd: 0 };
    this.#journal.patch({
      guardian: { reviews: before.reviews + 1, tokens: before.tokens + tokens, costUsd: before.costUsd + costUsd },
    });
    this.#count(GUARDIAN, { inputTokens: tokens, outputTokens: 0, costUsd });
  }

  endTurn(outcome: TurnItem['outcome']): void {
    const { startedAt = this.#clock.now(), usage = NO_USAGE } = this.#turn ?? {};
    this.#turn = undefined;
    this.#journal.showOnlyOnceSaved();
    this.lastTurn = this.#journal.append<TurnItem>({
      kind: 'turn',
      outcome,
      usage,
      durationMs: this.#clock.now() - startedAt,
      forHub: this.#journal.mirrored || undefined,
    });
    this.#journal.patch({ turns: (this.#journal.session.turns ?? 0) + 1, doing: undefined, turnStartedAt: undefined });
  }

  /** The process has gone. */
  close(): void {
    this.timeline.close();
    [this.#turn, this.backgroundTasks] = [undefined, 0];
    this.#journal.patch({
      activity: undefined,
      planning: undefined,
      quiet: undefined,
      doing: undefined,
      turnStartedAt: undefined,
    });
  }

  async summarise(store: Store): Promise<void> {
    const { id, usage, context, turns = 0 } = this.#journal.session;
    if (turns === 0) return;
    const decisions = await store.tables.audit.outcomes(id).catch(() => ({}));
    this.#journal.append<SummaryItem>({ kind: 'summary', insight: { ...usage, turns, context, decisions } });
  }

  record(event: AgentEvent, gate: SessionGate): void {
    const [journal, timeline] = [this.#journal, this.timeline];
    if (event.type !== 'activity' && event.type !== 'busy' && event.type !== 'alive')
      journal.patch({ activity: undefined });
    switch (event.type) {
      case 'ready':
        return journal.patch({ billing: event.billing });
      case 'busy':
        return this.beginTurn(false);
      case 'idle':
        return void (this.#turn = undefined);
      case 'resume-token':
        return void journal.save((tx) => tx.sessions.setResumeToken(journal.session.id, event.token));
      case 'model':
        return journal.patch({ activeModel: event.name });
      case 'activity':
        return journal.patch({ activity: event.text, doing: event.text ?? journal.session.doing });
      case 'planning':
        return journal.patch({ planning: event.on || undefined });
      case 'prompt-taken':
        if (!timeline.settlePrompt(event.id, 'taken')) return;
        journal.patch({ doing: 'taking up a message' });
        return this.beginTurn(true);
      case 'text':
        journal.patch({ doing: event.channel === 'reply' ? 'writing a reply' : 'thinking' });
        this.beginTurn(true);
        return timeline.text(event);
      case 'text-end':
        return timeline.endText(event.id);
      case 'tool-start':
        journal.patch({ doing: inWords(event.call.action, journal.session.folder) });
        return timeline.startTool(event.call, event.revised);
      case 'tool-background':
        return timeline.leaveRunning(event.id);
      case 'tool-end':
        return this.#endTool(event, gate);
      case 'background':
        return void (this.backgroundTasks = event.tasks);
      case 'commands':
        return void (this.commands = event.commands);
      case 'context':
        return journal.patch({ context: { used: event.used, size: event.size } });
      case 'context-lost':
        return timeline.notice('info', {
          message: `The conversation was ${event.cause === 'clear' ? 'cleared' : 'compacted'}.`,
        });
      case 'notice':
        return timeline.notice(event.level, event.problem);
      case 'usage':
        if (this.#turn) this.#turn.usage = addUsage(this.#turn.usage, event.usage);
        this.#count(journal.session.agentId, event.usage);
        return journal.patch({ usage: addUsage(journal.session.usage, event.usage) });
      case 'turn-end':
        return this.endTurn(event.outcome);
      default:
        return;
    }
  }

  #count(agentId: string, usage: Usage): void {
    const [{ repoPath }, now] = [this.#journal.session, this.#clock.now()];
    this.#journal.saveSoon((tx) => tx.usage.add({ repoPath, agentId }, now, usage));
  }

  #endTool(end: ToolEnd, gate: SessionGate): void {
    const call = this.timeline.openCall(end.id);
    const unreviewed = call !== undefined && gate.noteEnd(call, end);
    this.timeline.endTool(end);
    if (!unreviewed || this.#journal.session.mode === 'reviewer') return;
    const { action } = call;
    if (
      this.#adapter.capabilities.neverSubmits.includes(action.kind) ||
      (action.kind === 'other' && action.bookkeeping)
    )
      return;
    this.timeline.notice('warning', {
      message: `${this.#adapter.name} ran a call without asking. It is recorded as unreviewed.`,
      hint: "Check the agent's own flags, settings and hooks for anything that approves or rewrites calls.",
    });
  }
}
