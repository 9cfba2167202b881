import type { Action } from '../../../shared/action.ts';
import type { Review } from '../../../shared/review.ts';
import { addUsage, GUARDIAN, NO_USAGE, type Session, type Usage } from '../../../shared/session.ts';
import { firstLine } from '../../../shared/text.ts';
import type { NoticeItem, PromptItem, SummaryItem, TurnItem } from '../../../shared/transcript.ts';
import type { GatedSession } from '../../gate/gated-session.ts';
import { ContinuationWriter } from './continuation-writer.ts';
import { Journal, type JournalServices } from './journal.ts';
import { shortDescription } from './short-description.ts';
import { Timeline } from './timeline.ts';

export const TITLE_LENGTH = 80;
export const RECENT_MESSAGES = 4;
const MOST_DENIALS = 20;

/** Everything that is kept of a session, with or without an agent's process behind it. */
export class RecordedSession implements GatedSession {
  readonly journal: Journal;
  readonly timeline: Timeline;
  readonly continuations: ContinuationWriter;
  recentMessages: string[] = [];
  lastTurn?: TurnItem;
  /** Counts the messages that the agent has taken up. */
  promptsTaken = 0;
  /** What has been denied, with nobody watching, since the agent was last idle. */
  denials: string[] = [];
  readonly #services: JournalServices;
  /** `confirmed` once the agent has shown that it works on the turn. */
  #turn?: { startedAt: number; usage: Usage; confirmed: boolean; mark?: string };

  constructor(services: JournalServices, session: Session, itemCount: number) {
    this.#services = services;
    this.journal = new Journal(services, session, itemCount);
    this.timeline = new Timeline(this.journal);
    this.continuations = new ContinuationWriter(this.journal, services.store, services.log);
  }

  get session(): Session {
    return this.journal.session;
  }

  /** True while the agent is known to work on a turn. */
  get midTurn(): boolean {
    return this.#turn?.confirmed ?? false;
  }

  /** Returns its place in the transcript. */
  addPrompt(id: string, content: Pick<PromptItem, 'text' | 'automatic' | 'images'>): number {
    if (!content.automatic) this.recentMessages = [...this.recentMessages, content.text].slice(-RECENT_MESSAGES);
    this.journal.patch({ title: this.session.title ?? firstLine(content.text, TITLE_LENGTH), limit: undefined });
    return this.timeline.addPrompt(id, content);
  }

  /** Does nothing while a turn is open. */
  beginTurn(): void {
    this.#turn ??= { startedAt: this.#services.clock.now(), usage: NO_USAGE, confirmed: false };
    this.journal.patch({ turnStartedAt: this.#turn.startedAt });
  }

  /** The agent has taken up a message or said something, so a crash from now on interrupts real work. */
  confirmTurn(): void {
    this.beginTurn();
    if (this.#turn) this.#turn.confirmed = true;
  }

  /** Drops a turn for which the agent reported no end. */
  discardTurn(): void {
    this.#turn = undefined;
  }

  /** Until the recap is sent, the agent's own copy is not the whole conversation, and gets no mark. */
  markTurn(token: string): void {
    if (this.#turn && !this.session.recap) this.#turn.mark = token;
  }

  endPlanning(): void {
    this.journal.patch({ planning: undefined });
  }

  /** The agent has forgotten all that came before. */
  noteConversation(id: string | undefined): void {
    const known = this.session.conversationIds ?? [];
    if (id !== undefined && !known.includes(id)) this.journal.patch({ conversationIds: [...known, id] });
  }

  noteCleared(): void {
    const message = 'The conversation was cleared.';
    this.journal.append<NoticeItem>({ kind: 'notice', level: 'info', message, cleared: true });
    this.journal.patch({ recap: undefined, context: undefined, todos: undefined });
  }

  endTurn(outcome: TurnItem['outcome']): void {
    const { clock, feed } = this.#services;
    const { startedAt = clock.now(), usage = NO_USAGE, mark } = this.#turn ?? {};
    this.#turn = undefined;
    this.journal.showOnlyOnceSaved();
    this.lastTurn = this.journal.append<TurnItem>({
      kind: 'turn',
      outcome,
      usage,
      durationMs: clock.now() - startedAt,
      mark,
      forHub: feed.isMirrored(this.session.id) || undefined,
    });
    const { lastSaid } = this.timeline;
    this.journal.patch({ turns: (this.session.turns ?? 0) + 1, lastSaid, doing: undefined, turnStartedAt: undefined });
  }

  countUsage(usage: Usage): void {
    if (this.#turn) this.#turn.usage = addUsage(this.#turn.usage, usage);
    this.#addToDailyTotals(this.session.agentId, usage);
    this.journal.patch({ usage: addUsage(this.session.usage, usage) });
  }

  countReview({ costUsd = 0, tokens = 0 }: Review): void {
    const before = this.session.guardian ?? { reviews: 0, tokens: 0, costUsd: 0 };
    this.journal.patch({
      guardian: { reviews: before.reviews + 1, tokens: before.tokens + tokens, costUsd: before.costUsd + costUsd },
    });
    this.#addToDailyTotals(GUARDIAN, { inputTokens: tokens, outputTokens: 0, costUsd });
  }

  noteDenial(action: Action): void {
    this.denials = [...new Set([...this.denials, shortDescription(action, this.session.folder)])].slice(
      0,
      MOST_DENIALS,
    );
  }

  /** Closes all that was in progress, for when the agent's process has gone. */
  closeOpenWork(): void {
    this.timeline.close();
    this.discardTurn();
    this.journal.patch({
      activity: undefined,
      quiet: undefined,
      background: undefined,
      doing: undefined,
      turnStartedAt: undefined,
    });
  }

  async addSummary(): Promise<void> {
    const { id, usage, context, turns = 0 } = this.session;
    if (turns === 0) return;
    await this.journal.save();
    const decisions = await this.#services.store.tables.audit.outcomes(id).catch(() => ({}));
    this.journal.append<SummaryItem>({ kind: 'summary', insight: { ...usage, turns, context, decisions } });
  }

  #addToDailyTotals(agentId: string, usage: Usage): void {
    const { repoPath } = this.session;
    const now = this.#services.clock.now();
    this.journal.saveSoon((tx) => tx.usage.add({ repoPath, agentId }, now, usage));
  }
}
