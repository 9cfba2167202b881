import type { AgentProcess } from '../process/agent-process.ts';

type RequestId = string | number;

/** Matches requests with their replies, in both directions, for one agent's process. */
export class RequestTracker {
  readonly #outgoing = new Map<RequestId | undefined, PromiseWithResolvers<unknown>>();
  readonly #incoming = new Map<RequestId, AbortController>();

  constructor(process: AgentProcess) {
    void process.ended.then((problem) => {
      for (const reply of this.#outgoing.values()) reply.reject(new Error(problem?.detail ?? `${process.name} ended.`));
    });
  }

  /** Resolves with the agent's reply to a request of ours. */
  expectReply(id: RequestId): Promise<unknown> {
    const reply = Promise.withResolvers<unknown>();
    this.#outgoing.set(id, reply);
    return reply.promise.finally(() => this.#outgoing.delete(id));
  }

  resolve(id: RequestId | undefined, result: unknown): void {
    this.#outgoing.get(id)?.resolve(result);
  }

  reject(id: RequestId | undefined, message: string): void {
    this.#outgoing.get(id)?.reject(new Error(message));
  }

  /** Answers a request of the agent's once. A repeat of an open one is ignored, and a cancelled one gets no reply. */
  async answer<T>(id: RequestId, decide: (signal: AbortSignal) => Promise<T>, send: (reply: T) => void): Promise<void> {
    if (this.#incoming.has(id)) return;
    const controller = new AbortController();
    this.#incoming.set(id, controller);
    const reply = await decide(controller.signal).finally(() => this.#incoming.delete(id));
    if (!controller.signal.aborted) send(reply);
  }

  /** The agent has stopped waiting for the answer. */
  cancel(id: RequestId): void {
    this.#incoming.get(id)?.abort();
  }
}
