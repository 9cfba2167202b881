import { EventEmitter } from 'node:events';
import { isHazard, type ToolCall } from '../../shared/action.ts';
import type { AuditEntry, Decision } from '../../shared/audit.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { Question } from '../../shared/question.ts';
import type { Answer } from '../../shared/request.ts';
import type { Review } from '../../shared/review.ts';
import { keyOfRule, type RuleRef } from '../../shared/rules.ts';
import type { Adapter, ApprovalOptions, Reply, ToolEnd, Verdict } from '../agents/adapter.ts';
import type { Write } from '../store/store.ts';
import { answeredValues, answerInWords, refusalFor } from './answers.ts';
import { EXPIRED, DecisionRecorder, type DecisionServices, type Outcome } from './decision-recorder.ts';
import type { PolicyEvaluator } from './policy-evaluator.ts';
import type { GatedSession } from './gated-session.ts';
import { isBookkeeping } from './policy/bookkeeping.ts';
import { exactGrant } from './policy/exact-grant.ts';
import { GUARDIAN, type Guardian } from './guardian.ts';
import type { Ruling } from './policy/judge.ts';
import type { RuleBook } from './rule-book.ts';

export interface GateServices extends DecisionServices {
  rules: RuleBook;
  policy: PolicyEvaluator;
  guardian: Guardian;
  report: (problem: Problem) => void;
}

type Agent = Pick<Adapter, 'name' | 'capabilities'>;

const INTERRUPTED: Outcome = { outcome: 'withdrawn', by: 'person', reason: 'The turn was interrupted.' };
const OVERRIDDEN: Outcome = { outcome: 'allowed', by: 'person', reason: 'You overrode the review.' };
const NEVER = new AbortController().signal;

/** The gate of one running session. */
export class SessionGate {
  /** `waiting` gives the number of requests that wait for the person. */
  readonly events = new EventEmitter<{ waiting: [count: number] }>();
  readonly #record: GatedSession;
  readonly #agent: Agent;
  readonly #services: GateServices;
  readonly #decisions: DecisionRecorder;

  /** The last outcome of each call that has not ended. */
  readonly #outcomes = new Map<string, Decision['outcome']>();
  readonly #forceAskReasons = new Map<string, string | undefined>();
  readonly #finishedReviews = new Set<string>();
  readonly #inFlight = new Set<Promise<unknown>>();
  /** Aborts the guardian's reviews. */
  #reviews = new AbortController();
  #drained = false;

  constructor(record: GatedSession, agent: Agent, services: GateServices) {
    this.#record = record;
    this.#agent = agent;
    this.#services = services;
    this.#decisions = new DecisionRecorder(record, services, (count) => this.events.emit('waiting', count));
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

  /** Records what the agent decided on its own: that a call ran without an allow, or that its settings refused it. */
  callEnded(end: ToolEnd): void {
    const call = this.#record.timeline.openCall(end.id);
    if (!call) return;
    const last = this.#outcomes.get(call.id);
    const record = (outcome: Outcome): void => void this.#decideCall(this.#decisions.callEntry(call), call, outcome);
    if (end.ran && (last !== 'allowed' || end.altered)) {
      const reason =
        last === 'allowed'
          ? 'Its arguments were changed after the gate saw them.'
          : 'The agent ran it without an allow from the gate.';
      record({ outcome: 'unreviewed', by: 'agent', reason });
      this.#warnIfUnexpected(call);
    } else if (end.outcome === 'denied' && (last === undefined || last === 'allowed')) {
      record({ outcome: 'denied', by: 'agent', reason: "The agent's own settings refused it." });
    }
    this.#outcomes.delete(call.id);
  }

  /** Resolves once the write of a request's decision has ended. */
  whenRecorded(requestId: string): Promise<void> {
    return this.#decisions.whenRecorded(requestId);
  }

  /** Settles the waiting calls that no longer need a person. */
  async reconsider(): Promise<void> {
    for (const request of this.#decisions.waiting()) {
      if (request.kind !== 'approval' || request.afterTheFact) continue;
      const ruling = await this.#judge(request.call, this.#forceAskReasons.get(request.id));
      if (ruling.kind !== 'decided' || !this.#services.pending.settle(request.id, { decision: ruling })) continue;
      this.#record.journal.commit(countHits(ruling.rules)).catch(() => undefined);
    }
  }

  withdrawAll(): void {
    this.#reviews.abort();
    this.#reviews = new AbortController();
    this.#decisions.settleAll(INTERRUPTED);
  }

  /** Expires what waits, and allows nothing from now on. */
  close(): void {
    this.#decisions.closed = true;
    this.#reviews.abort();
    this.#decisions.settleAll(EXPIRED);
  }

  /** After `close`: resolves once every request has its decision on disk. Later ones are refused unrecorded. */
  async drained(): Promise<void> {
    while (this.#inFlight.size > 0) await Promise.all(this.#inFlight);
    this.#drained = true;
  }

  #warnIfUnexpected({ action }: ToolCall): void {
    const { name, capabilities } = this.#agent;
    const { session, timeline } = this.#record;
    if (session.mode === 'reviewer' || capabilities.neverSubmits.includes(action.kind) || isBookkeeping(action)) return;
    timeline.notice('warning', {
      message: `${name} ran a call without asking. It is recorded as unreviewed.`,
      hint: "Check the agent's own flags, settings and hooks for anything that approves or rewrites calls.",
    });
  }

  #track<T>(work: () => Promise<T>, tooLate: T): Promise<T> {
    if (this.#drained) return Promise.resolve(tooLate);
    const result = work().finally(() => this.#inFlight.delete(result));
    this.#inFlight.add(result);
    return result;
  }

  async #screen(call: ToolCall): Promise<Verdict | 'ask'> {
    const ruling = await this.#judge(call);
    if (ruling.kind !== 'decided') return 'ask';
    return this.#decideCall(this.#decisions.callEntry(call, ruling.risk.level), call, ruling, countHits(ruling.rules));
  }

  async #approve(call: ToolCall, { signal, forceAskReason, overridden }: ApprovalOptions): Promise<Verdict> {
    const turn = this.#reviews.signal;
    let ruling = await this.#judge(call, forceAskReason);
    const entry = this.#decisions.callEntry(call, ruling.risk.level);
    let review: Review | undefined;
    if (ruling.kind === 'guardian' && !overridden) {
      review = await this.#review(call, ruling, AbortSignal.any([signal, turn]));
      // Rules and the mode can have changed while the model thought.
      ruling = await this.#judge(call, forceAskReason);
    }
    if (turn.aborted) return this.#decideCall(entry, call, this.#decisions.closed ? EXPIRED : INTERRUPTED);
    if (ruling.kind === 'decided') return this.#decideCall(entry, call, ruling, countHits(ruling.rules));
    if (overridden) return this.#decideCall(entry, call, OVERRIDDEN);
    if (ruling.kind === 'guardian' && review?.status === 'approved' && review.risk && !isHazard(review.risk)) {
      return this.#decideCall(entry, call, { outcome: 'allowed', by: 'guardian', reason: review.rationale });
    }

    const { risk, proposals, routine } = ruling;
    const why =
      review && ruling.kind === 'guardian' ? 'The guardian did not clear it, so it is yours to decide.' : ruling.why;
    const hits = countHits(ruling.kind === 'person' ? ruling.rules : []);
    this.#record.timeline.showCall(call);
    this.#forceAskReasons.set(entry.id, forceAskReason);
    const settlement = await this.#decisions.wait(
      entry,
      { kind: 'approval', call, risk, why, review, proposals, routine, grantable: proposals !== undefined },
      signal,
    );
    this.#forceAskReasons.delete(entry.id);
    if ('decision' in settlement) return this.#decideCall(entry, call, settlement.decision, hits);
    const { answer } = settlement;
    if (answer.kind !== 'allow') return this.#decideCall(entry, call, denialBy(answer), hits);
    if (answer.scope === 'once')
      return this.#decideCall(entry, call, review ? OVERRIDDEN : { outcome: 'allowed', by: 'person' }, hits);
    return this.#allowWithRules(entry, call, { ...answer, rules: answer.rules ?? proposals });
  }

  async #review(call: ToolCall, { risk }: Ruling, signal: AbortSignal): Promise<Review> {
    const { session, timeline, recentMessages } = this.#record;
    timeline.showReview(call, { reviewer: GUARDIAN, status: 'in-progress' });
    const subject = { call, risk, folder: session.folder, requests: recentMessages };
    const review = await this.#services.guardian.review(subject, signal);
    timeline.showReview(call, review);
    this.#record.countReview(review);
    return review;
  }

  async #allowWithRules(
    entry: AuditEntry,
    call: ToolCall,
    { scope, rules: given = [], everywhere }: Answer & { kind: 'allow' },
  ): Promise<Verdict> {
    const { id, repoPath } = this.#record.session;
    const { rules, report } = this.#services;
    const texts = given.length > 0 ? given.map((text) => text.trim()) : [exactGrant(call.action)];
    const reason = `${scope === 'always' ? 'Always allowed' : 'Allowed for this session'}: ${given.join(', ') || 'this exact call'}`;
    const grants = scope === 'session' ? texts : [];
    const verdict = await this.#decideCall(entry, call, { outcome: 'allowed', by: 'person', reason }, (tx) =>
      grants.forEach((text) => tx.grants.add(id, text)),
    );
    if (!verdict.allow) return verdict;
    if (scope === 'session') rules.granted(id, grants);
    else
      await rules
        .add(
          texts.map((text) => ({
            text,
            list: 'allow',
            scope: everywhere ? { kind: 'all' } : { kind: 'repo', path: repoPath },
          })),
        )
        .catch((error) => report(problemOf(error)));
    void this.reconsider();
    return verdict;
  }

  async #ask(question: Question, signal: AbortSignal): Promise<Reply> {
    const entry = this.#decisions.entry({ kind: 'question', question });
    const show = (decision?: Decision): void => this.#record.timeline.showQuestion(entry.id, question, decision);
    const mereConfirmation =
      question.kind === 'form' && question.server !== undefined && !question.fields.some((field) => field.required);
    if (mereConfirmation && this.#record.session.mode === 'unattended' && !this.#decisions.closed) {
      const accepted = await this.#decisions.decide(
        entry,
        { outcome: 'allowed', by: 'unattended', reason: 'A confirmation with nothing to fill in.' },
        show,
      );
      return accepted.allow ? { allow: true, values: {} } : accepted;
    }
    show();
    const settlement = await this.#decisions.wait(entry, { kind: 'question', question }, signal);
    const values = 'answer' in settlement && settlement.answer.kind === 'reply' ? settlement.answer.values : undefined;
    const outcome: Outcome =
      'decision' in settlement
        ? settlement.decision
        : values
          ? { outcome: 'allowed', by: 'person', reason: answerInWords(question, values) }
          : denialBy(settlement.answer);
    const verdict = await this.#decisions.decide(entry, outcome, show);
    return verdict.allow ? { allow: true, values: answeredValues(question, values ?? {}) } : verdict;
  }

  /** The agent's own reviewer has decided already. The gate records that, and puts a denial to the person. */
  async #reviewed(reviewId: string, call: ToolCall, review: Review): Promise<boolean> {
    if (this.#finishedReviews.has(reviewId)) return false;
    this.#record.timeline.showReview(call, review);
    const { status, reviewer: who } = review;
    if (status === 'in-progress') return false;
    this.#finishedReviews.add(reviewId);
    const reason = review.rationale ?? (status === 'approved' ? undefined : `The review ended as ${status}.`);
    const outcome = status === 'approved' ? 'allowed' : 'denied';
    void this.#decideCall(this.#decisions.callEntry(call, review.risk), call, { outcome, by: 'reviewer', who, reason });
    if (status === 'approved' || status === 'aborted') return false;

    const { risk } = await this.#judge(call);
    const entry = this.#decisions.callEntry(call, review.risk ?? risk.level);
    const why = 'It did not run, and the agent has gone on without it. Allowing it asks the agent to try once more.';
    const settlement = await this.#decisions.wait(
      entry,
      { kind: 'approval', call, risk, why, grantable: false, review, afterTheFact: true },
      NEVER,
    );
    const upheld: Outcome = { outcome: 'denied', by: 'person', reason: 'You accepted the review.' };
    const final =
      'decision' in settlement ? settlement.decision : settlement.answer.kind === 'allow' ? OVERRIDDEN : upheld;
    return (await this.#decisions.decide(entry, final, () => {})).allow;
  }

  async #judge(call: ToolCall, forceAskReason?: string): Promise<Ruling> {
    const ruling = await this.#services.policy.judge(call.action, this.#record.session, { forceAskReason });
    return this.#decisions.closed ? { ...ruling, ...EXPIRED, kind: 'decided', rules: [] } : ruling;
  }

  #decideCall(entry: AuditEntry, call: ToolCall, outcome: Outcome, also?: Write): Promise<Verdict> {
    const show = (decision: Decision): void => {
      this.#outcomes.set(call.id, decision.outcome);
      this.#record.timeline.showCall(call, decision);
    };
    return this.#decisions.decide(entry, outcome, show, also);
  }
}

function countHits(rules: RuleRef[]): Write {
  return (tx) => rules.forEach((rule) => tx.hits.count(keyOfRule(rule)));
}

function denialBy(answer: { kind: string; reason?: string }): Outcome {
  return { outcome: 'denied', by: 'person', reason: answer.reason?.trim() || undefined };
}
