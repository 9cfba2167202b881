import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../../../shared/action.ts';
import { messageOf } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import { Serial } from '../../common/serial.ts';
import type { SandboxEntrance } from '../../sandbox/entrance.ts';
import type { AgentHost, Prompt } from '../adapter.ts';
import type { ResumeState } from '../resume-state.ts';
import type { OpenCalls } from './calls.ts';
import type { Rpc } from './rpc.ts';
import { type ReviewEvent, turnEvent } from './wire.ts';

/** Under any other policy, ordinary commands never ask. */
export const THROUGH_THE_GATE = { approvalPolicy: 'untrusted', approvalsReviewer: 'user' };
const THROUGH_ITS_REVIEWER = { approvalPolicy: 'on-request', approvalsReviewer: 'auto_review' };
/** Codex starts no sandbox of its own, and leaves the network to ours. */
const IN_OUR_SANDBOX = { sandboxPolicy: { type: 'externalSandbox', networkAccess: 'enabled' } };
const RETRY =
  'I have overridden the review that denied this action. Try exactly the same action once more, then carry on:';
const MISSING_END_MS = 1000;

interface Parts {
  rpc: Rpc;
  host: AgentHost;
  open: OpenCalls;
  resumeState: ResumeState;
  sandboxInUse: () => SandboxEntrance | undefined;
  log: Log;
}

const snakeCase = (word: string): string => word.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Starts and interrupts turns, and knows which threads are at work. */
export class Turns {
  /** Sent with every turn. */
  options: { model?: string; effort?: string; sandboxPolicy?: object; environments?: object[] } = {};
  readonly #parts: Parts;
  readonly #serial = new Serial();
  /** The running turn of each thread, sub-agents' included. */
  readonly #running = new Map<string, string>();
  readonly #overrides: { denial: ReviewEvent; action: Action }[] = [];
  #lastEnded?: string;
  #starting = 0;
  /** The one action that may pass in the turn that retries it. */
  #overridden?: Action;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get atWork(): boolean {
    return this.#running.size > 0;
  }

  send({ id, text, images = [] }: Prompt): void {
    this.#start(async (threadId) => {
      if (text.trim() === '/compact') {
        await this.#parts.rpc.call('thread/compact/start', { threadId }, () => this.started(threadId, undefined));
        return this.#parts.host.emit({ type: 'prompt-taken', id });
      }
      const pictures = images.map(({ mimeType, data }) => ({ type: 'image', url: `data:${mimeType};base64,${data}` }));
      // A message that joins the retry of an override must not hand that turn back to the reviewer.
      const reviewed = this.#parts.host.usesOwnReviewer() && !this.#overridden;
      const input = [{ type: 'text', text }, ...pictures];
      await this.#startTurn({
        ...(reviewed ? THROUGH_ITS_REVIEWER : THROUGH_THE_GATE),
        clientUserMessageId: id,
        input,
      });
    });
  }

  /** Codex's own override runs nothing, so the action is retried in a turn that asks the gate. */
  override(denial: ReviewEvent, action: Action): void {
    this.#overrides.push({ denial, action });
    this.#retryOverrideOrIdle();
  }

  takeOverride(action: Action): boolean {
    const identical = isDeepStrictEqual(action, this.#overridden);
    if (identical) this.#overridden = undefined;
    return identical;
  }

  async steer(from: string | null | undefined, text: string): Promise<void> {
    const threadId = from ?? this.#parts.open.mainThread;
    await this.#tell('turn/steer', {
      threadId,
      expectedTurnId: this.#running.get(threadId),
      input: [{ type: 'text', text }],
    });
  }

  /** Sent at once, ahead of the answers to open requests. If a turn is just starting, it is sent again after that. */
  interrupt(): void {
    this.#overrides.length = 0;
    const interruptAll = async (): Promise<void> => {
      const threads = new Set([this.#parts.open.mainThread, ...this.#running.keys()]);
      await Promise.all(
        [...this.#running].map(([threadId, turnId]) => this.#tell('turn/interrupt', { threadId, turnId })),
      );
      // An interrupt leaves commands running.
      await Promise.all([...threads].map((threadId) => this.#tell('thread/backgroundTerminals/clean', { threadId })));
    };
    void interruptAll();
    if (this.#starting > 0) void this.#serial.run(interruptAll);
  }

  started(threadId: string, turnId: string | undefined): void {
    if (turnId !== undefined && turnId === this.#lastEnded) return;
    this.#running.set(threadId, turnId ?? this.#running.get(threadId) ?? '');
    this.#parts.host.emit({ type: 'busy' });
  }

  ended(threadId: string, turnId: string | undefined, status: string | undefined): void {
    const { host, open, resumeState } = this.#parts;
    const running = this.#running.get(threadId);
    if (running === undefined || (turnId && running && turnId !== running)) return;
    this.#running.delete(threadId);
    if (threadId === open.mainThread) {
      this.#lastEnded = running;
      this.#overridden = undefined;
      resumeState.mark(running);
      host.emit({ type: 'turn-end', outcome: status === 'interrupted' || status === 'failed' ? status : 'completed' });
    }
    this.#retryOverrideOrIdle();
  }

  /** A thread has gone quiet. Its turn's end normally follows at once. */
  expectEnd(threadId: string): void {
    const turnId = this.#running.get(threadId);
    if (turnId) setTimeout(() => this.ended(threadId, turnId, undefined), MISSING_END_MS).unref();
  }

  #retryOverrideOrIdle(): void {
    const { host, open } = this.#parts;
    if (this.#starting > 0 || this.#running.has(open.mainThread)) return;
    const next = this.#overrides.shift();
    if (!next) return this.#running.size === 0 ? host.emit({ type: 'idle' }) : undefined;
    host.emit({ type: 'busy' });
    this.#start(async (threadId) => {
      const { reviewId: id, action } = next.denial;
      const entries = Object.entries(action).map(
        ([key, value]) =>
          [snakeCase(key), key === 'type' || key === 'source' ? snakeCase(String(value)) : value] as const,
      );
      await this.#tell('thread/approveGuardianDeniedAction', {
        threadId,
        event: { id, status: 'denied', action: Object.fromEntries(entries) },
      });
      this.#overridden = next.action;
      await this.#startTurn({
        ...THROUGH_THE_GATE,
        input: [{ type: 'text', text: `${RETRY} ${JSON.stringify(action)}` }],
      });
    });
  }

  #start(work: (threadId: string) => Promise<void>): void {
    const { host, open } = this.#parts;
    this.#starting++;
    void this.#serial
      .run(() => work(open.mainThread))
      .catch((error) => {
        this.#overridden = undefined;
        const problem = {
          message: 'Codex did not take the message.',
          hint: 'Send it again.',
          detail: messageOf(error),
        };
        host.emit({ type: 'notice', level: 'error', problem });
      })
      .finally(() => {
        this.#starting--;
        this.#retryOverrideOrIdle();
      });
  }

  async #startTurn(params: object): Promise<void> {
    const { rpc, open, resumeState, sandboxInUse } = this.#parts;
    const options = sandboxInUse() ? { ...this.options, ...IN_OUR_SANDBOX } : this.options;
    await rpc.call('turn/start', { threadId: open.mainThread, ...options, ...params }, (reply) => {
      // A thread can be resumed only once it has had a turn.
      resumeState.setSessionId(open.mainThread);
      this.started(open.mainThread, turnEvent.safeParse(reply).data?.turn.id ?? undefined);
    });
  }

  /** For requests that can lose a race with the end of a turn. */
  async #tell(method: string, params: object): Promise<void> {
    await this.#parts.rpc
      .call(method, params)
      .catch((error) => this.#parts.log.debug(`Codex did not take ${method}: ${messageOf(error)}`));
  }
}
