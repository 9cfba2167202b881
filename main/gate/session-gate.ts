import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Action, isHazard, type ToolCall } from '../../shared/action.ts';
import type { AuditEntry, Decision } from '../../shared/audit.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { Question } from '../../shared/question.ts';
import type { Answer } from '../../shared/request.ts';
import type { Review } from '../../shared/review.ts';
import { keyOfRule, type RuleRef } from '../../shared/rules.ts';
import type { Place } from '../../shared/sandbox.ts';
import type { Adapter, ApprovalOptions, Reply, ToolEnd, Verdict } from '../agents/adapter.ts';
import type { Write } from '../store/store.ts';
import { denialBy, refusalFor } from './answers.ts';
import { Containment, type SandboxOffer } from './containment.ts';
import { DecisionRecorder, type DecisionServices, EXPIRED, type Outcome, OVERRIDDEN } from './decision-recorder.ts';
import type { GatedSession } from './gated-session.ts';
import { GUARDIAN, type Guardian } from './guardian.ts';
import { OwnReviewer } from './own-reviewer.ts';
import type { PolicyEvaluator } from './policy-evaluator.ts';
import { isBookkeeping } from './policy/bookkeeping.ts';
import { exactGrant } from './policy/exact-grant.ts';
import type { Ruling } from './policy/judge.ts';
import { askQuestion } from './questions.ts';
import type { RuleBook } from './rule-book.ts';

export interface GateServices extends DecisionServices {
  rules: RuleBook;
  policy: PolicyEvaluator;
  guardian: Guardian;
  sandboxes: SandboxOffer;
  report: (problem: Problem) => void;
}

type Agent = Pick<Adapter, 'name' | 'capabilities'>;

const INTERRUPTED: Outcome = { outcome: 'withdrawn', by: 'person', reason: 'The turn was interrupted.' };
const ESCAPED: Outcome = {
  outcome: 'unreviewed',
  by: 'agent',
  place: 'outside',
  reason: 'It was meant to run in the sandbox, and did not start there.',
};
const SANDBOX_OFF: Outcome = {
  outcome: 'withdrawn',
  by: 'gatehouse',
  reason: 'The sandbox was switched off while it waited. Ask again.',
};
const SHIM_GONE: Outcome = {
  outcome: 'denied',
  by: 'gatehouse',
  reason: "The sandbox's files were removed, so no command can run. Stop the session and resume it.",
};

/** The gate of one running session. */
export class SessionGate {
  /** `waiting` gives the number of requests that wait for the person. After `escaped`, the sandbox is off. */
  readonly events = new EventEmitter<{ waiting: [count: number]; escaped: [] }>();
  readonly containment: Containment;
  readonly #record: GatedSession;
  readonly #agent: Agent;
  readonly #services: GateServices;
  readonly #decisions: DecisionRecorder;
  readonly #ownReviewer: OwnReviewer;

  /** The last outcome of each call that has not ended. */
  readonly #outcomes = new Map<string, Decision['outcome']>();
  readonly #forceAskReasons = new Map<string, string | undefined>();
  readonly #inFlight = new Set<Promise<unknown>>();
  /** Aborts the guardian's reviews. */
  #reviews = new AbortController();
  #drained = false;

  constructor(record: GatedSession, agent: Agent, services: GateServices) {
    this.#record = record;
    this.#agent = agent;
    this.#services = services;
    this.#decisions = new DecisionRecorder(record, services, (count) => this.events.emit('waiting', count));
    this.containment = new Containment(services.sandboxes);
    this.#ownReviewer = new OwnReviewer({
      timeline: record.timeline,
      decisions: this.#decisions,
      decideCall: (entry, call, outcome) => this.#decideCall(entry, call, outcome),
      riskOf: async (call) => (await this.#judge(call)).risk,
    });
  }

  screen(call: ToolCall): Promise<Verdict | 'ask'> {
    return this.#track(() => this.#screen(call), refusalFor(EXPIRED));
  }

  approve(call: ToolCall, options: ApprovalOptions): Promise<Verdict> {
    return this.#track(() => this.#approve(call, options), refusalFor(EXPIRED));
  }

  /** A connection from inside the sandbox is a call of its own, which no agent announces or ends. */
  async connect(action: Action & { kind: 'network' }, signal: AbortSignal): Promise<Verdict> {
    const id = randomUUID();
    const verdict = await this.approve({ id, tool: 'Network', action }, { signal });
    this.#outcomes.delete(id);
    this.#record.timeline.endTool({ type: 'tool-end', id, outcome: 'done', ran: verdict.allow });
    return verdict;
  }

  ask(question: Question, signal: AbortSignal): Promise<Reply> {
    return this.#track(() => askQuestion(this.#record, this.#decisions, question, signal), refusalFor(EXPIRED));
  }

  reviewed(reviewId: string, call: ToolCall, review: Review): Promise<boolean> {
    return this.#track(() => this.#ownReviewer.reviewed(reviewId, call, review), false);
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
    this.containment.callEnded(call, end, () => this.#onEscape(call));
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

  #onEscape(call: ToolCall): void {
    if (this.#decisions.closed) return;
    const show = (decision: Decision): void => this.#record.timeline.amendCall(call.id, { decision });
    void this.#track(() => this.#decisions.decide(this.#decisions.callEntry(call), ESCAPED, show), undefined);
    if (!this.containment.sandbox) return;
    this.containment.switchOff();
    // Their dialogs promise a sandbox.
    for (const { id, kind } of this.#decisions.waiting())
      if (kind === 'approval') this.#services.pending.settle(id, { decision: SANDBOX_OFF });
    this.events.emit('escaped');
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
    // First, so that no rule can be added between the judgement and the opening of the request.
    const sandboxWouldSpare = await this.#sandboxWouldSpare(call, forceAskReason);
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
    const { risk, proposals, routine, place, outside } = ruling;
    const decide = (outcome: Outcome, also?: Write): Promise<Verdict> =>
      this.#decideCall(entry, call, { place, ...outcome }, also);
    if (overridden) return decide(OVERRIDDEN);
    if (ruling.kind === 'guardian' && review?.status === 'approved' && review.risk && !isHazard(review.risk))
      return decide({ outcome: 'allowed', by: 'guardian', reason: review.rationale });

    const why =
      review && ruling.kind === 'guardian' ? 'The guardian did not clear it, so it is yours to decide.' : ruling.why;
    const hits = countHits(ruling.kind === 'person' ? ruling.rules : []);
    const said = this.#record.timeline.lastSaid || undefined;
    const asked = { call, said, risk, why, review, proposals, routine, outside, sandboxWouldSpare };
    this.#record.timeline.showCall(call);
    this.#forceAskReasons.set(entry.id, forceAskReason);
    const settlement = await this.#decisions.wait(
      entry,
      { kind: 'approval', ...asked, grantable: proposals !== undefined },
      signal,
    );
    this.#forceAskReasons.delete(entry.id);
    if ('decision' in settlement) return this.#decideCall(entry, call, settlement.decision, hits);
    const { answer } = settlement;
    if (answer.kind !== 'allow') return decide(denialBy(answer), hits);
    if (answer.scope === 'once') return decide(review ? OVERRIDDEN : { outcome: 'allowed', by: 'person' }, hits);
    return this.#allowWithRules(entry, call, place, { ...answer, rules: answer.rules ?? proposals });
  }

  async #sandboxWouldSpare({ action }: ToolCall, forceAskReason?: string): Promise<true | undefined> {
    const { session } = this.#record;
    const sandbox = await this.containment.factsIfOn(session, this.#agent.capabilities);
    const ruling = sandbox && (await this.#services.policy.judge(action, session, { forceAskReason, sandbox }));
    return (ruling?.kind === 'decided' && ruling.by === 'sandbox') || undefined;
  }

  async #review(call: ToolCall, { risk, outside }: Ruling, signal: AbortSignal): Promise<Review> {
    const { session, timeline, recentMessages } = this.#record;
    timeline.showReview(call, { reviewer: GUARDIAN, status: 'in-progress' });
    const subject = { agentId: session.agentId, call, risk, outside, folder: session.folder, requests: recentMessages };
    const review = await this.#services.guardian.review(subject, signal);
    timeline.showReview(call, review);
    this.#record.countReview(review);
    return review;
  }

  async #allowWithRules(
    entry: AuditEntry,
    call: ToolCall,
    place: Place | undefined,
    { scope, rules: given = [], everywhere }: Answer & { kind: 'allow' },
  ): Promise<Verdict> {
    const { id, repoPath } = this.#record.session;
    const { rules, report } = this.#services;
    const texts = given.length > 0 ? given.map((text) => text.trim()) : [exactGrant(call.action)];
    const reason = `${scope === 'always' ? 'Always allowed' : 'Allowed for this session'}: ${given.join(', ') || 'this exact call'}`;
    const grants = scope === 'session' ? texts : [];
    const verdict = await this.#decideCall(entry, call, { outcome: 'allowed', by: 'person', reason, place }, (tx) =>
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

  async #judge(call: ToolCall, forceAskReason?: string): Promise<Ruling> {
    const sandbox = await this.containment.factsFor(call);
    const { session } = this.#record;
    const ruling = await this.#services.policy.judge(call.action, session, { forceAskReason, sandbox });
    if ((sandbox && !this.containment.sandbox) || session.planning !== this.#record.session.planning)
      return this.#judge(call, forceAskReason);
    return this.#decisions.closed ? { ...ruling, ...EXPIRED, kind: 'decided', rules: [] } : ruling;
  }

  async #decideCall(entry: AuditEntry, call: ToolCall, outcome: Outcome, also?: Write): Promise<Verdict> {
    if (outcome.outcome === 'allowed' && call.action.kind === 'shell' && this.containment.sandbox?.shimIsGone)
      return this.#decideCall(entry, call, SHIM_GONE);
    const show = (decision: Decision): void => {
      this.#outcomes.set(call.id, decision.outcome);
      this.#record.timeline.showCall(call, decision);
    };
    if (outcome.outcome === 'denied' && this.#record.session.mode === 'unattended')
      this.#record.noteDenial(call.action);
    // Before the write, so that a sandbox which is switched off meanwhile still contains the command.
    const ticket = outcome.outcome === 'allowed' ? this.containment.admit(call, outcome.place) : undefined;
    const verdict = await this.#decisions.decide(entry, outcome, show, also);
    return verdict.allow && ticket ? { ...verdict, ticket } : verdict;
  }
}

function countHits(rules: RuleRef[]): Write {
  return (tx) => rules.forEach((rule) => tx.hits.count(keyOfRule(rule)));
}
