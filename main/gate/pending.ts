import type { Decision } from '../../shared/audit.ts';
import { faultOfField } from '../../shared/question.ts';
import type { Answer, ApprovalRequest, PendingRequest } from '../../shared/request.ts';
import { faultOfRule } from '../../shared/rules.ts';

/** How a request ended: with the person's answer, or with a decision that made the answer needless. */
export type Settlement = { answer: Answer; via?: string } | { decision: Omit<Decision, 'waitedMs'> };

interface Listener {
  opened(request: PendingRequest): void;
  closed(request: PendingRequest): void;
}

export const WITHDRAWN: Settlement = {
  decision: { outcome: 'withdrawn', by: 'agent', reason: 'The agent stopped waiting.' },
};

function isGrantOffered(
  { grantable, proposals }: ApprovalRequest,
  { scope, rules = proposals ?? [] }: Answer & { kind: 'allow' },
): boolean {
  return grantable && !rules.some(faultOfRule) && (scope === 'session' || rules.length > 0);
}

function isOffered(request: PendingRequest, answer: Answer): boolean {
  if (answer.kind === 'deny') return true;
  if (request.kind === 'approval')
    return answer.kind === 'allow' && (answer.scope === 'once' || isGrantOffered(request, answer));
  const fields = request.question.kind === 'form' ? request.question.fields : [];
  return answer.kind === 'reply' && fields.every((field) => !faultOfField(field, answer.values));
}

/** Every request that waits for a person. Each settles exactly once. */
export class PendingRequests {
  readonly #waiting = new Map<string, { request: PendingRequest; resolve: (settlement: Settlement) => void }>();
  readonly #listeners = new Set<Listener>();

  constructor(listener: Listener) {
    this.listen(listener);
  }

  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  all(): PendingRequest[] {
    return [...this.#waiting.values()].map(({ request }) => request);
  }

  get(id: string): PendingRequest | undefined {
    return this.#waiting.get(id)?.request;
  }

  of(sessionId: string): PendingRequest[] {
    return this.all().filter((request) => request.sessionId === sessionId);
  }

  /** Aborting the signal withdraws the request. */
  open(request: PendingRequest, signal: AbortSignal): Promise<Settlement> {
    if (signal.aborted) return Promise.resolve(WITHDRAWN);
    const { promise, resolve } = Promise.withResolvers<Settlement>();
    const withdraw = (): void => void this.settle(request.id, WITHDRAWN);
    signal.addEventListener('abort', withdraw);
    this.#waiting.set(request.id, { request, resolve });
    for (const listener of this.#listeners) listener.opened(request);
    return promise.finally(() => signal.removeEventListener('abort', withdraw));
  }

  /** False, with nothing changed, when the request is not waiting or does not offer this answer. `via` says where it came from, if not the window. */
  answer(id: string, answer: Answer, via?: string): boolean {
    const request = this.get(id);
    return request !== undefined && isOffered(request, answer) && this.settle(id, { answer, via });
  }

  settle(id: string, settlement: Settlement): boolean {
    const entry = this.#waiting.get(id);
    if (!entry) return false;
    this.#waiting.delete(id);
    entry.resolve(settlement);
    for (const listener of this.#listeners) listener.closed(entry.request);
    return true;
  }
}
