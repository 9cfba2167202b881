import { randomUUID } from 'node:crypto';
import type { Risk, ToolCall } from '../../shared/action.ts';
import type { AuditEntry, AuditSubject, Decision } from '../../shared/audit.ts';
import { messageOf } from '../../shared/problem.ts';
import type { Question } from '../../shared/question.ts';
import type { PendingRequest } from '../../shared/request.ts';
import type { Review } from '../../shared/review.ts';
import type { Session } from '../../shared/session.ts';
import type { Verdict } from '../agents/adapter.ts';
import type { Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import type { Transaction } from '../store/store.ts';
import { refusalFor } from './answers.ts';
import type { PendingRequests, Settlement } from './pending.ts';

export type Outcome = Omit<Decision, 'waitedMs'>;
type Write = (transaction: Transaction) => void;
type Asked<T = PendingRequest> = T extends PendingRequest ? Omit<T, 'id' | 'sessionId' | 'openedAt'> : never;

/** What the gate needs of the session that it serves. */
export interface GatedSession {
  current(): Session;
  /** Stores the transcript's changes and `write` in one transaction. */
  commit(write: Write): Promise<void>;
  /** Stores `write` as soon as there is room. */
  keepTrying(write: Write): void;
  /** Shows a call as decided or, without a decision, as waiting. */
  showCall(call: ToolCall, decision?: Decision): void;
  showReview(call: ToolCall, review: Review): void;
  showQuestion(id: string, question: Question, decision?: Decision): void;
  waitingChanged(count: number): void;
  /** The person's latest messages. */
  requests(): string[];
  reviewEnded(review: Review): void;
}

export interface DecisionServices {
  pending: PendingRequests;
  clock: Clock;
  log: Log;
}

export const EXPIRED: Outcome = { outcome: 'expired', by: 'gatehouse', reason: 'The session ended first.' };

/** One session's requests and decisions. No allow leaves it before it is on disk. */
export class DecisionRecorder {
  closed = false;
  readonly #session: GatedSession;
  readonly #answeredVia = new WeakMap<AuditEntry, string>();

  readonly #services: DecisionServices;

  constructor(session: GatedSession, services: DecisionServices) {
    this.#session = session;
    this.#services = services;
  }

  entry(subject: AuditSubject): AuditEntry {
    const { id: sessionId, agentId, repoPath } = this.#session.current();
    return { id: randomUUID(), at: this.#services.clock.now(), sessionId, agentId, repoPath, subject };
  }

  callEntry({ tool, action }: ToolCall, risk?: Risk['level']): AuditEntry {
    return this.entry({ kind: 'call', tool, action, risk });
  }

  waiting(): PendingRequest[] {
    return this.#services.pending.of(this.#session.current().id);
  }

  settleAll(decision: Outcome): void {
    for (const { id } of this.waiting()) this.#services.pending.settle(id, { decision });
  }

  /** Puts a request to the person, under the id of its audit entry. */
  async wait(entry: AuditEntry, asked: Asked, signal: AbortSignal): Promise<Settlement> {
    if (this.closed) return { decision: EXPIRED };
    const { pending, log } = this.#services;
    const settled = pending.open(
      { ...asked, id: entry.id, sessionId: this.#session.current().id, openedAt: entry.at },
      signal,
    );
    this.#session.waitingChanged(this.waiting().length);
    // The person need not wait for this write: the decision's own write holds the whole row.
    this.#session.commit((tx) => tx.audit.put(entry)).catch((error) => log.error('Could not store a request', error));
    const settlement = await settled;
    if ('answer' in settlement && settlement.via) this.#answeredVia.set(entry, settlement.via);
    this.#session.waitingChanged(this.waiting().length);
    return settlement;
  }

  async decide(
    entry: AuditEntry,
    { outcome, by, who, reason }: Outcome,
    show: (decision: Decision) => void,
    also?: Write,
  ): Promise<Verdict> {
    const decision: Decision = {
      outcome,
      by,
      who: this.#answeredVia.get(entry) ?? who,
      reason,
      waitedMs: this.#services.clock.now() - entry.at,
    };
    show(decision);
    try {
      await this.#session.commit((tx) => {
        tx.audit.put({ ...entry, decision });
        also?.(tx);
      });
    } catch (error) {
      this.#services.log.error('Could not store a decision', error);
      const denial: Decision =
        outcome !== 'allowed'
          ? decision
          : {
              outcome: 'denied',
              by: 'gatehouse',
              reason: `The decision could not be saved: ${messageOf(error)}`,
              waitedMs: decision.waitedMs,
            };
      show(denial);
      this.#session.keepTrying((tx) => tx.audit.put({ ...entry, decision: denial }));
      return refusalFor(denial);
    }
    return outcome === 'allowed' ? { allow: true } : refusalFor(decision);
  }
}
