import type { ToolCall } from '../../shared/action.ts';
import type { AuditEntry, Decision } from '../../shared/audit.ts';
import { messageOf } from '../../shared/problem.ts';
import type { Question } from '../../shared/question.ts';
import type { Review } from '../../shared/review.ts';
import type { SettingsState } from '../../shared/settings.ts';
import type { ApprovalOptions, Reply, ToolEnd, Verdict } from '../agents/adapter.ts';
import type { Transaction } from '../store/store.ts';
import { answeredValues, answerInWords, refusalFor } from './answers.ts';
import { EXPIRED, type GatedSession, Ledger, type LedgerServices, type Outcome } from './ledger.ts';
import { grantFor, judge, type Ruling } from './policy.ts';

export interface GateServices extends LedgerServices {
  settings: () => SettingsState;
  dataFolder: string;
}

const INTERRUPTED: Outcome = { outcome: 'withdrawn', by: 'person', reason: 'The turn was interrupted.' };
const OVERRIDDEN: Outcome = { outcome: 'allowed', by: 'person', reason: 'You overrode the review.' };
const NEVER = new AbortController().signal;

/** The gate of one running session. */
export class SessionGate {
  readonly #session: GatedSession;
  readonly #services: GateServices;
  readonly #ledger: Ledger;
  readonly #grants: Set<string>;
  /** The last outcome of each call that has not ended. */
  readonly #outcomes = new Map<string, Decision['outcome']>();
  readonly #insistences = new Map<string, string | undefined>();
  readonly #finishedReviews = new Set<string>();
  readonly #inFlight = new Set<Promise<unknown>>();
  #drained = false;

  constructor(session: GatedSession, services: GateServices, grants: string[]) {
    this.#session = session;
    this.#services = services;
    this.#ledger = new Ledger(session, services);
    this.#grants = new Set(grants);
  }

  screen(call: ToolCall): Promise<Verdict | 'ask'> {
    return this.#track(() => this.#screen(call), refusalFor(EXPIRED));
  }

  approve(call: ToolCall, options: ApprovalOptions): Promise<Verdict> {
    return this.#track(() => this.#approve(call, options), refusalFor(EXPIRED));
  }

  ask(question: Question, signal: AbortSignal): Promise<Reply> {
    return this.#track(() => this.#ask(question, signal), refusalFor(EXPIRED));
  }

  reviewed(reviewId: string, call: ToolCall, review: Review): Promise<boolean> {
    return this.#track(() => this.#reviewed(reviewId, call, review), false);
  }

  /** Records what the agent decided on its own. Returns true if the call ran without the gate's allow. */
  noteEnd(call: ToolCall, end: ToolEnd): boolean {
    const last = this.#outcomes.get(call.id);
    const unreviewed = end.ran && (last !== 'allowed' || end.altered === true);
    const record = (outcome: Outcome): void => void this.#decideCall(this.#ledger.callEntry(call), call, outcome);
    if (unreviewed) {
      const reason =
        last === 'allowed'
          ? 'Its arguments were changed after the gate saw them.'
          : 'The agent ran it without an allow from the gate.';
      record({ outcome: 'unreviewed', by: 'agent', reason });
    } else if (end.outcome === 'denied' && (last === undefined || last === 'allowed')) {
      record({ outcome: 'denied', by: 'agent', reason: "The agent's own settings refused it." });
    }
    this.#outcomes.delete(call.id);
    return unreviewed;
  }

  /** Settles the waiting calls that no longer need a person. */
  async reconsider(): Promise<void> {
    for (const request of this.#ledger.waiting()) {
      if (request.kind !== 'approval' || request.afterTheFact) continue;
      const ruling = await this.#judge(request.call, this.#insistences.get(request.id));
      if (ruling.kind === 'decided') this.#services.pending.settle(request.id, { decision: ruling });
    }
  }

  withdrawAll(): void {
    this.#ledger.settleAll(INTERRUPTED);
  }

  /** Expires what waits, and allows nothing from now on. */
  close(): void {
    this.#ledger.closed = true;
    this.#ledger.settleAll(EXPIRED);
  }

  /** After `close`: resolves once every request has its decision on disk. Later ones are refused unrecorded. */
  async drained(): Promise<void> {
    while (this.#inFlight.size > 0) await Promise.all(this.#inFlight);
    this.#drained = true;
  }

  #track<T>(work: () => Promise<T>, tooLate: T): Promise<T> {
    if (this.#drained) return Promise.resolve(tooLate);
    const result = work().finally(() => this.#inFlight.delete(result));
    this.#inFlight.add(result);
    return result;
  }

  async #screen(call: ToolCall): Promise<Verdict | 'ask'> {
    const ruling = await this.#judge(call);
    if (ruling.kind === 'person') return 'ask';
    return this.#decideCall(this.#ledger.callEntry(call, ruling.risk.level), call, ruling);
  }

  async #approve(call: ToolCall, { signal, insistence, overridden }: ApprovalOptions): Promise<Verdict> {
    const ruling = await this.#judge(call, insistence);
    const entry = this.#ledger.callEntry(call, ruling.risk.level);
    if (ruling.kind === 'decided') return this.#decideCall(entry, call, ruling);
    if (overridden) return this.#decideCall(entry, call, OVERRIDDEN);

    const { risk, why, grantable } = ruling;
    this.#session.showCall(call);
    this.#insistences.set(entry.id, insistence);
    const settlement = await this.#ledger.wait(entry, { kind: 'approval', call, risk, why, grantable }, signal);
    this.#insistences.delete(entry.id);
    if ('decision' in settlement) return this.#decideCall(entry, call, settlement.decision);

    const { answer } = settlement;
    if (answer.kind !== 'allow') return this.#decideCall(entry, call, denialBy(answer));
    if (answer.scope === 'once') return this.#decideCall(entry, call, { outcome: 'allowed', by: 'person' });
    const grant = grantFor(call.action);
    const outcome: Outcome = { outcome: 'allowed', by: 'person', reason: 'Allowed for this session.' };
    const verdict = await this.#decideCall(entry, call, outcome, (tx) =>
      tx.grants.add(this.#session.current().id, grant),
    );
    if (verdict.allow) {
      this.#grants.add(grant);
      void this.reconsider();
    }
    return verdict;
  }

  async #ask(question: Question, signal: AbortSignal): Promise<Reply> {
    const entry = this.#ledger.entry({ kind: 'question', question });
    this.#session.showQuestion(entry.id, question);
    const settlement = await this.#ledger.wait(entry, { kind: 'question', question }, signal);
    const show = (decision: Decision): void => this.#session.showQuestion(entry.id, question, decision);
    const values = 'answer' in settlement && settlement.answer.kind === 'reply' ? settlement.answer.values : undefined;
    const outcome: Outcome =
      'decision' in settlement
        ? settlement.decision
        : values
          ? { outcome: 'allowed', by: 'person', reason: answerInWords(question, values) }
          : denialBy(settlement.answer);
    const verdict = await this.#ledger.decide(entry, outcome, show);
    return verdict.allow ? { allow: true, values: answeredValues(question, values ?? {}) } : verdict;
  }

  /** The agent's own reviewer has decided already. The gate records that, and puts a denial to the person. */
  async #reviewed(reviewId: string, call: ToolCall, review: Review): Promise<boolean> {
    if (this.#finishedReviews.has(reviewId)) return false;
    this.#session.showReview(call, review);
    const { status, reviewer: who } = review;
    if (status === 'in-progress') return false;
    this.#finishedReviews.add(reviewId);
    const reason = review.rationale ?? (status === 'approved' ? undefined : `The review ended as ${status}.`);
    const outcome = status === 'approved' ? 'allowed' : 'denied';
    void this.#decideCall(this.#ledger.callEntry(call, review.risk), call, { outcome, by: 'reviewer', who, reason });
    if (status === 'approved' || status === 'aborted') return false;

    const { risk } = await this.#judge(call);
    const entry = this.#ledger.callEntry(call, review.risk ?? risk.level);
    const why = 'It did not run, and the agent has gone on without it. Allowing it asks the agent to try once more.';
    const settlement = await this.#ledger.wait(
      entry,
      { kind: 'approval', call, risk, why, grantable: false, review, afterTheFact: true },
      NEVER,
    );
    const upheld: Outcome = { outcome: 'denied', by: 'person', reason: 'You accepted the review.' };
    const final =
      'decision' in settlement ? settlement.decision : settlement.answer.kind === 'allow' ? OVERRIDDEN : upheld;
    return (await this.#ledger.decide(entry, final, () => {})).allow;
  }

  async #judge(call: ToolCall, insistence?: string): Promise<Ruling> {
    const { settings, dataFolder } = this.#services;
    const { folder, mode } = this.#session.current();
    const ruling = await judge(call.action, {
      folder,
      mode,
      dataFolder,
      settings: settings(),
      grants: this.#grants,
      insistence,
    }).catch((error): Ruling => {
      const [risk, why] = [
        { level: 'medium' as const, reasons: [] },
        `Gatehouse could not examine it: ${messageOf(error)}`,
      ];
      return mode === 'unattended'
        ? { risk, kind: 'decided', outcome: 'denied', by: 'unattended', reason: why }
        : { risk, kind: 'person', why, grantable: false };
    });
    return this.#ledger.closed
      ? { risk: ruling.risk, kind: 'decided', outcome: 'denied', by: 'gatehouse', reason: 'The session is stopping.' }
      : ruling;
  }

  #decideCall(entry: AuditEntry, call: ToolCall, outcome: Outcome, also?: (tx: Transaction) => void): Promise<Verdict> {
    const show = (decision: Decision): void => {
      this.#outcomes.set(call.id, decision.outcome);
      this.#session.showCall(call, decision);
    };
    return this.#ledger.decide(entry, outcome, show, also);
  }
}

function denialBy(answer: { kind: string; reason?: string }): Outcome {
  return { outcome: 'denied', by: 'person', reason: answer.reason?.trim() || undefined };
}
