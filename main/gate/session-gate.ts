import { randomUUID } from 'node:crypto';
import type { Risk, ToolCall } from '../../shared/action.ts';
import type { AuditEntry, AuditSubject, Decision } from '../../shared/audit.ts';
import { messageOf } from '../../shared/problem.ts';
import type { Question } from '../../shared/question.ts';
import type { PendingRequest } from '../../shared/request.ts';
import type { Session } from '../../shared/session.ts';
import type { SettingsState } from '../../shared/settings.ts';
import type { ApprovalOptions, Refusal, Reply, ToolEnd, Verdict } from '../agents/adapter.ts';
import type { Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import type { Transaction } from '../store/store.ts';
import { answeredValues, answerInWords, refusalFor } from './answers.ts';
import type { PendingRequests, Settlement } from './pending.ts';
import { grantFor, judge, type Ruling } from './policy.ts';

type Outcome = Omit<Decision, 'waitedMs'>;

/** What the gate needs of the session that it serves. */
export interface GatedSession {
  current(): Session;
  /** Stores the transcript's changes and `write` in one transaction. */
  commit(write: (transaction: Transaction) => void): Promise<void>;
  /** Shows a call as decided or, without a decision, as waiting. */
  showCall(call: ToolCall, decision?: Decision): void;
  showQuestion(id: string, question: Question, decision?: Decision): void;
  waitingChanged(count: number): void;
}

export interface GateServices {
  pending: PendingRequests;
  settings: () => SettingsState;
  dataFolder: string;
  clock: Clock;
  log: Log;
}

const EXPIRED: Outcome = { outcome: 'expired', by: 'gatehouse', reason: 'The session ended first.' };
const INTERRUPTED: Outcome = { outcome: 'withdrawn', by: 'person', reason: 'The turn was interrupted.' };

/** The gate of one running session. It allows nothing before the decision is on disk. */
export class SessionGate {
  readonly #session: GatedSession;
  readonly #services: GateServices;
  readonly #grants: Set<string>;
  /** The last outcome of each call that has not ended. */
  readonly #outcomes = new Map<string, Decision['outcome']>();
  readonly #insistences = new Map<string, string | undefined>();
  readonly #inFlight = new Set<Promise<unknown>>();
  #closed = false;
  #drained = false;

  constructor(session: GatedSession, services: GateServices, grants: string[]) {
    this.#session = session;
    this.#services = services;
    this.#grants = new Set(grants);
  }

  screen(call: ToolCall): Promise<Verdict | 'ask'> {
    return this.#track(() => this.#screen(call));
  }

  approve(call: ToolCall, options: ApprovalOptions): Promise<Verdict> {
    return this.#track(() => this.#approve(call, options));
  }

  ask(question: Question, signal: AbortSignal): Promise<Reply> {
    return this.#track(() => this.#ask(question, signal));
  }

  /** After `close`: resolves once every request has its decision on disk. Later ones are refused unrecorded. */
  async drained(): Promise<void> {
    while (this.#inFlight.size > 0) await Promise.all(this.#inFlight);
    this.#drained = true;
  }

  #track<T>(work: () => Promise<T>): Promise<T | Refusal> {
    if (this.#drained) return Promise.resolve(refusalFor(EXPIRED));
    const result = work().finally(() => this.#inFlight.delete(result));
    this.#inFlight.add(result);
    return result;
  }

  async #screen(call: ToolCall): Promise<Verdict | 'ask'> {
    const ruling = await this.#judge(call);
    if (ruling.kind === 'person') return 'ask';
    return this.#decideCall(this.#callEntry(call, ruling.risk), call, ruling);
  }

  async #approve(call: ToolCall, { signal, insistence }: ApprovalOptions): Promise<Verdict> {
    const ruling = await this.#judge(call, insistence);
    const entry = this.#callEntry(call, ruling.risk);
    if (ruling.kind === 'decided') return this.#decideCall(entry, call, ruling);

    const { risk, why, grantable } = ruling;
    this.#session.showCall(call);
    this.#insistences.set(entry.id, insistence);
    const settlement = await this.#wait(
      entry,
      (base) => ({ ...base, kind: 'approval', call, risk, why, grantable }),
      signal,
    );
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
    const entry = this.#entry({ kind: 'question', question });
    this.#session.showQuestion(entry.id, question);
    const settlement = await this.#wait(entry, (base) => ({ ...base, kind: 'question', question }), signal);
    const show = (decision: Decision): void => this.#session.showQuestion(entry.id, question, decision);
    const values = 'answer' in settlement && settlement.answer.kind === 'reply' ? settlement.answer.values : undefined;
    const outcome: Outcome =
      'decision' in settlement
        ? settlement.decision
        : values
          ? { outcome: 'allowed', by: 'person', reason: answerInWords(question, values) }
          : denialBy(settlement.answer);
    const verdict = await this.#decide(entry, outcome, show);
    return verdict.allow ? { allow: true, values: answeredValues(question, values ?? {}) } : verdict;
  }

  /** Records what the agent decided on its own. Returns true if the call ran without the gate's allow. */
  noteEnd(call: ToolCall, end: ToolEnd): boolean {
    const last = this.#outcomes.get(call.id);
    const unreviewed = end.ran && (last !== 'allowed' || end.altered === true);
    const record = (outcome: Outcome): void => void this.#decideCall(this.#callEntry(call), call, outcome);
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
    for (const request of this.#waiting()) {
      if (request.kind !== 'approval') continue;
      const ruling = await this.#judge(request.call, this.#insistences.get(request.id));
      if (ruling.kind === 'decided') this.#services.pending.settle(request.id, { decision: ruling });
    }
  }

  withdrawAll(): void {
    for (const { id } of this.#waiting()) this.#services.pending.settle(id, { decision: INTERRUPTED });
  }

  /** Expires what waits, and allows nothing from now on. */
  close(): void {
    this.#closed = true;
    for (const { id } of this.#waiting()) this.#services.pending.settle(id, { decision: EXPIRED });
  }

  #waiting(): PendingRequest[] {
    return this.#services.pending.of(this.#session.current().id);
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
    return this.#closed
      ? { risk: ruling.risk, kind: 'decided', outcome: 'denied', by: 'gatehouse', reason: 'The session is stopping.' }
      : ruling;
  }

  #entry(subject: AuditSubject): AuditEntry {
    const { id: sessionId, agentId, repoPath } = this.#session.current();
    return { id: randomUUID(), at: this.#services.clock.now(), sessionId, agentId, repoPath, subject };
  }

  #callEntry({ tool, action }: ToolCall, risk?: Risk): AuditEntry {
    return this.#entry({ kind: 'call', tool, action, risk: risk?.level });
  }

  async #wait(
    entry: AuditEntry,
    request: (base: { id: string; sessionId: string; openedAt: number }) => PendingRequest,
    signal: AbortSignal,
  ): Promise<Settlement> {
    if (this.#closed) return { decision: EXPIRED };
    const { pending, log } = this.#services;
    const settled = pending.open(
      request({ id: entry.id, sessionId: this.#session.current().id, openedAt: entry.at }),
      signal,
    );
    this.#session.waitingChanged(this.#waiting().length);
    // The person need not wait for this write: the decision's own write holds the whole row.
    this.#session.commit((tx) => tx.audit.put(entry)).catch((error) => log.error('Could not store a request', error));
    const settlement = await settled;
    this.#session.waitingChanged(this.#waiting().length);
    return settlement;
  }

  #decideCall(entry: AuditEntry, call: ToolCall, outcome: Outcome, also?: (tx: Transaction) => void): Promise<Verdict> {
    const show = (decision: Decision): void => {
      this.#outcomes.set(call.id, decision.outcome);
      this.#session.showCall(call, decision);
    };
    return this.#decide(entry, outcome, show, also);
  }

  async #decide(
    entry: AuditEntry,
    { outcome, by, reason }: Outcome,
    show: (decision: Decision) => void,
    also?: (tx: Transaction) => void,
  ): Promise<Verdict> {
    const decision: Decision = { outcome, by, reason, waitedMs: this.#services.clock.now() - entry.at };
    show(decision);
    try {
      await this.#session.commit((tx) => {
        tx.audit.put({ ...entry, decision });
        also?.(tx);
      });
    } catch (error) {
      this.#services.log.error('Could not store a decision', error);
      if (outcome !== 'allowed') return refusalFor(decision);
      const denial: Decision = {
        ...decision,
        outcome: 'denied',
        by: 'gatehouse',
        reason: `The decision could not be saved: ${messageOf(error)}`,
      };
      show(denial);
      return refusalFor(denial);
    }
    return outcome === 'allowed' ? { allow: true } : refusalFor(decision);
  }
}

function denialBy(answer: { kind: string; reason?: string }): Outcome {
  return { outcome: 'denied', by: 'person', reason: answer.reason?.trim() || undefined };
}
