import { messageOf } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import { RequestTracker } from '../request-tracker.ts';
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
  readonly #requests: RequestTracker;
  #nextId = 0;

  constructor(process: AgentProcess, listeners: Listeners, log: Log) {
    this.#process = process;
    this.#listeners = listeners;
    this.#log = log;
    process.listen((message) => this.#receive(envelope.parse(message)), '"type":"text_delta"');
    this.#requests = new RequestTracker(process);
  }

  request(request: { subtype: string; [key: string]: unknown }): Promise<unknown> {
    const id = `gatehouse-${this.#nextId++}`;
    this.#process.write({ type: 'control_request', request_id: id, request });
    return this.#requests.expectReply(id);
  }

  #receive(message: { type: string }): void {
    if (message.type === 'control_response') {
      const { request_id, subtype, response, error } = controlResponse.parse(message).response;
      if (subtype === 'success') this.#requests.resolve(request_id, response);
      else this.#requests.reject(request_id, error ?? 'Claude Code refused the request.');
    } else if (message.type === 'control_request') {
      const { request_id, request } = controlRequest.parse(message);
      void this.#requests.answer(
        request_id,
        (signal) => this.#replyTo(request, signal),
        (reply) => this.#process.write({ type: 'control_response', response: { request_id, ...reply } }),
      );
    } else if (message.type === 'control_cancel_request') {
      this.#requests.cancel(controlRequest.parse(message).request_id);
    } else {
      this.#listeners.onMessage(message);
    }
  }

  async #replyTo(request: unknown, signal: AbortSignal): Promise<object> {
    try {
      return { subtype: 'success', response: await this.#listeners.onRequest(request, signal) };
    } catch (error) {
      this.#log.warn(`Refused a request from Claude Code: ${messageOf(error)}`);
      return { subtype: 'error', error: 'Gatehouse does not understand this request.' };
    }
  }
}
