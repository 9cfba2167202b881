import { messageOf } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { envelope, resolvedEvent } from './wire.ts';

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

export interface Listeners {
  onNotification(method: string, params: unknown): void;
  /** Returns nothing for a method that it does not know. Codex takes an error as a refusal. */
  onRequest(method: string, params: unknown, signal: AbortSignal): Promise<object> | undefined;
}

/** JSON-RPC with Codex, whose request ids overlap ours: only `method` tells its requests from its replies. */
export class Rpc {
  listeners?: Listeners;
  readonly #process: AgentProcess;
  readonly #log: Log;
  readonly #ours = new Map<unknown, PromiseWithResolvers<unknown>>();
  readonly #theirs = new Map<unknown, AbortController>();
  #nextId = 0;

  constructor(process: AgentProcess, log: Log) {
    this.#process = process;
    this.#log = log;
    process.listen((message) => this.#receive(message), '"item/agentMessage/delta"');
    void process.ended.then((problem) => {
      for (const reply of this.#ours.values()) reply.reject(new Error(problem?.detail ?? 'Codex ended.'));
    });
  }

  async initialize(): Promise<void> {
    // The experimental API is needed to end the commands that an interrupt leaves running.
    await this.call('initialize', {
      clientInfo: { name: 'gatehouse', version: '1' },
      capabilities: { experimentalApi: true },
    });
    this.#process.write({ method: 'initialized' });
  }

  call(method: string, params: object): Promise<unknown> {
    const id = this.#nextId++;
    const reply = Promise.withResolvers<unknown>();
    this.#ours.set(id, reply);
    this.#process.write({ id, method, params });
    return reply.promise.finally(() => this.#ours.delete(id));
  }

  #receive(message: unknown): void {
    const { id, method, params, result, error } = envelope.parse(message);
    if (method === undefined)
      return error ? this.#ours.get(id)?.reject(new Error(error.message)) : this.#ours.get(id)?.resolve(result);
    if (id !== undefined) return this.#theirs.has(id) ? undefined : void this.#answer(id, method, params);
    if (method === 'serverRequest/resolved') return this.#theirs.get(resolvedEvent.parse(params).requestId)?.abort();
    this.listeners?.onNotification(method, params);
  }

  async #answer(id: string | number, method: string, params: unknown): Promise<void> {
    const controller = new AbortController();
    this.#theirs.set(id, controller);
    let outcome: object;
    try {
      const result = await this.listeners?.onRequest(method, params, controller.signal);
      outcome = result
        ? { result }
        : { error: { code: METHOD_NOT_FOUND, message: `Gatehouse does not handle ${method}.` } };
    } catch (error) {
      this.#log.warn(`Refused ${method} from Codex: ${messageOf(error)}`);
      outcome = { error: { code: INVALID_PARAMS, message: 'Gatehouse does not understand this request.' } };
    }
    this.#theirs.delete(id);
    if (!controller.signal.aborted) this.#process.write({ id, ...outcome });
  }
}
