import { messageOf } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { controlRequest, controlResponse, envelope } from './wire.ts';

export interface Listeners {
  onMessage(message: { type: string }): void;
  /** The answer to a request. A rejection is sent as an error, which Claude Code takes as a refusal. */
  onRequest(request: unknown, signal: AbortSignal): Promise<object>;
}

/** Requests and their answers, in both directions, over the process's pipes. */
export class ControlChannel {
  readonly #process: AgentProcess;
  readonly #listeners: Listeners;
  readonly #log: Log;
  readonly #ours = new Map<string, PromiseWithResolvers<unknown>>();
  readonly #theirs = new Map<string, AbortController>();
  #nextId = 0;

  constructor(process: AgentProcess, listeners: Listeners, log: Log) {
    this.#process = process;
    this.#listeners = listeners;
    this.#log = log;
    process.listen((message) => this.#receive(envelope.parse(message)), '"type":"text_delta"');
    void process.ended.then((problem) => {
      for (const reply of this.#ours.values()) reply.reject(new Error(problem?.detail ?? 'Claude Code ended.'));
    });
  }

  request(request: { subtype: string; [key: string]: unknown }): Promise<unknown> {
    const id = `gatehouse-${this.#nextId++}`;
    const reply = Promise.withResolvers<unknown>();
    this.#ours.set(id, reply);
    this.#process.write({ type: 'control_request', request_id: id, request });
    return reply.promise.finally(() => this.#ours.delete(id));
  }

  #receive(message: { type: string }): void {
    if (message.type === 'control_response') {
      const { request_id, subtype, response, error } = controlResponse.parse(message).response;
      if (subtype === 'success') this.#ours.get(request_id)?.resolve(response);
      else this.#ours.get(request_id)?.reject(new Error(error ?? 'Claude Code refused the request.'));
    } else if (message.type === 'control_request') {
      const { request_id, request } = controlRequest.parse(message);
      if (!this.#theirs.has(request_id)) void this.#answer(request_id, request);
    } else if (message.type === 'control_cancel_request') {
      this.#theirs.get(controlRequest.parse(message).request_id)?.abort();
    } else {
      this.#listeners.onMessage(message);
    }
  }

  async #answer(id: string, request: unknown): Promise<void> {
    const controller = new AbortController();
    this.#theirs.set(id, controller);
    let outcome: object;
    try {
      outcome = { subtype: 'success', response: await this.#listeners.onRequest(request, controller.signal) };
    } catch (error) {
      this.#log.warn(`Refused a request from Claude Code: ${messageOf(error)}`);
      outcome = { subtype: 'error', error: 'Gatehouse does not understand this request.' };
    }
    this.#theirs.delete(id);
    if (!controller.signal.aborted)
      this.#process.write({ type: 'control_response', response: { request_id: id, ...outcome } });
  }
}
