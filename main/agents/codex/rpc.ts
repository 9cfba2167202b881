import { messageOf } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { RequestTracker } from '../request-tracker.ts';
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
  readonly #requests: RequestTracker;
  readonly #onResult = new Map<unknown, (result: unknown) => void>();
  #nextId = 0;

  constructor(process: AgentProcess, log: Log) {
    this.#process = process;
    this.#log = log;
    process.listen((message) => this.#receive(message), '"item/agentMessage/delta"');
    this.#requests = new RequestTracker(process);
  }

  async initialize(): Promise<void> {
    // The experimental API is needed to end the commands that an interrupt leaves running.
    await this.call('initialize', {
      clientInfo: { name: 'gatehouse', version: '1' },
      capabilities: { experimentalApi: true },
    });
    this.#process.write({ method: 'initialized' });
  }

  /** `onResult` runs before the next message is handled. The promise may not, if both come in one read. */
  call(method: string, params: object, onResult?: (result: unknown) => void): Promise<unknown> {
    const id = this.#nextId++;
    if (onResult) this.#onResult.set(id, onResult);
    this.#process.write({ id, method, params });
    return this.#requests.expectReply(id);
  }

  #receive(message: unknown): void {
    const { id, method, params, result, error } = envelope.parse(message);
    if (method === undefined) {
      const onResult = this.#onResult.get(id);
      this.#onResult.delete(id);
      if (error) return this.#requests.reject(id, error.message);
      this.#requests.resolve(id, result);
      onResult?.(result);
    } else if (id !== undefined) {
      void this.#requests.answer(
        id,
        (signal) => this.#replyTo(method, params, signal),
        (reply) => this.#process.write({ id, ...reply }),
      );
    } else if (method === 'serverRequest/resolved') {
      this.#requests.cancel(resolvedEvent.parse(params).requestId);
    } else {
      this.listeners?.onNotification(method, params);
    }
  }

  async #replyTo(method: string, params: unknown, signal: AbortSignal): Promise<object> {
    try {
      const result = await this.listeners?.onRequest(method, params, signal);
      if (result) return { result };
      return { error: { code: METHOD_NOT_FOUND, message: `Gatehouse does not handle ${method}.` } };
    } catch (error) {
      this.#log.warn(`Refused ${method} from Codex: ${messageOf(error)}`);
      return { error: { code: INVALID_PARAMS, message: 'Gatehouse does not understand this request.' } };
    }
  }
}
