import { randomUUID } from 'node:crypto';
import type { Risk, ToolCall } from '../../shared/action.ts';
import type { AuditEntry, AuditSubject, Decision } from '../../shared/audit.ts';
import { messageOf } from '../../shared/problem.ts';
import type { PendingRequest } from '../../shared/request.ts';
import type { Verdict } from '../agents/adapter.ts';
import type { Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import type { Write } from '../store/store.ts';
import { refusalFor } from './answers.ts';
import type { GatedSession } from './gated-session.ts';
import { isBookkeeping } from './policy/bookkeeping.ts';
import type { PendingRequests, Settlement } from './pending.ts';

export type Outcome = Omit<Decision, 'waitedMs'>;
type Asked<T = PendingRequest> = T extends PendingRequest ? Omit<T, 'id' | 'sessionId' | 'openedAt'> : never;

export interface DecisionServices {
  pending: PendingRequests;
  clock: Clock;
  log: Log;
}

export const EXPIRED: Outcome = { outcome: 'expired', by: 'gatehouse', reason: 'The session ended first.' };
export const OVERRIDDEN: Outcome = { outcome: 'allowed', by: 'person', reason: 'You overrode the review.' };

/** Opens one session's requests and writes its decisions to the audit log. An allow is returned only once on disk. */
export class DecisionRecorder {
  closed = false;
  readonly #record: GatedSession;
  readonly #services: DecisionServices;
  readonly #onWaitingChanged: (count: number) => void;
  /** Requests whose decision is not on disk yet. `via` names where the answer came from, if not the window. */
  readonly #unrecorded = new Map<string, { recorded: PromiseWithResolvers<void>; via?: string }>();

  constructor(record: GatedSession, services: DecisionServices, onWaitingChanged: (count: number) => void) {
    this.#record = record;
    this.#services = services;
    this.#onWaitingChanged = onWaitingChanged;
  }

  entry(subject: AuditSubject): AuditEntry {
    const { id: sessionId, agentId, repoPath } = this.#record.session;
    return { id: randomUUID(), at: this.#services.clock.now(), sessionId, agentId, repoPath, subject };
  }

  callEntry({ tool, action }: ToolCall, risk?: Risk['level']): AuditEntry {
    const judged = action.kind === 'other' ? { ...action, bookkeeping: isBookkeeping(action) } : action;
    return this.entry({ kind: 'call', tool, action: judged, risk });
  }

  waiting(): PendingRequest[] {
    return this.#services.pending.of(this.#record.session.id);
  }

  settleAll(decision: Outcome): void {
    for (const { id } of this.waiting()) this.#services.pending.settle(id, { decision });
  }

  /** Puts a request to the person, under the id of its audit entry. */
  async wait(entry: AuditEntry, asked: Asked, signal: AbortSignal): Promise<Settlement> {
    if (this.closed) return { decision: EXPIRED };
    const { pending, log } = this.#services;
    const recorded = Promise.withResolvers<void>();
    this.#unrecorded.set(entry.id, { recorded });
    const settled = pending.open(
      { ...asked, id: entry.id, sessionId: this.#record.session.id, openedAt: entry.at },
      signal,
    );
    this.#onWaitingChanged(this.waiting().length);
    // The person need not wait for this write: the decision's own write holds the whole row.
    this.#record.journal
      .commit((tx) => tx.audit.put(entry))
      .catch((error) => log.error('Could not store a request', error));
    const settlement = await settled;
    if ('answer' in settlement) this.#unrecorded.set(entry.id, { recorded, via: settlement.via });
    this.#onWaitingChanged(this.waiting().length);
    return settlement;
  }

  /** Resolves once the write of a request's decision has ended. */
  async whenRecorded(requestId: string): Promise<void> {
    await this.#unrecorded.get(requestId)?.recorded.promise;
  }

  async decide(
    entry: AuditEntry,
    { outcome, by, who, reason, place }: Outcome,
    show: (decision: Decision) => void,
    also?: Write,
  ): Promise<Verdict> {
    const decision: Decision = {
      outcome,
      by,
      who: this.#unrecorded.get(entry.id)?.via ?? who,
      reason,
      place: outcome === 'allowed' || outcome === 'unreviewed' ? place : undefined,
      waitedMs: this.#services.clock.now() - entry.at,
    };
    show(decision);
    try {
      await this.#record.journal.commit((tx) => {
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
      void this.#record.journal.save((tx) => tx.audit.put({ ...entry, decision: denial }));
      return refusalFor(denial);
    } finally {
      this.#unrecorded.get(entry.id)?.recorded.resolve();
      this.#unrecorded.delete(entry.id);
    }
    return outcome === 'allowed' ? { allow: true } : refusalFor(decision);
  }
}
