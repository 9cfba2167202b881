// The gate's side of a session's sandbox.
import type { ToolCall } from '../../shared/action.ts';
import type { Capabilities } from '../../shared/agent.ts';
import type { Place } from '../../shared/sandbox.ts';
import type { Session } from '../../shared/session.ts';
import type { ToolEnd } from '../agents/adapter.ts';
import type { Boundary } from '../sandbox/boundary.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { SessionSandbox } from '../sandbox/session-sandbox.ts';
import type { SandboxFacts } from './policy/judge.ts';

export type SandboxOffer = Pick<Sandboxes, 'status' | 'boundaryFor'>;

export class Containment {
  /** Set while the agent's commands start in it. */
  sandbox?: SessionSandbox;
  readonly #offer: SandboxOffer;
  readonly #checks = new Set<Promise<void>>();
  #offeredBoundary?: Promise<Boundary | undefined>;

  constructor(offer: SandboxOffer) {
    this.#offer = offer;
  }

  /** It waits until earlier commands are known to have started inside, so that no other follows one that did not. */
  async factsFor(call: ToolCall): Promise<SandboxFacts | undefined> {
    if (this.#checks.size > 0) await Promise.all(this.#checks);
    const { sandbox } = this;
    sandbox?.linkTempPaths(call);
    return sandbox && { boundary: sandbox.boundary, outsideRunning: sandbox.outsideRunning };
  }

  /** The facts as they would be, if the sandbox is off and could be on. */
  async factsIfOn(session: Session, { canSandbox }: Capabilities): Promise<SandboxFacts | undefined> {
    if (this.sandbox || !canSandbox || session.mode === 'reviewer' || this.#offer.status.state !== 'ready')
      return undefined;
    const boundary = await (this.#offeredBoundary ??= this.#offer.boundaryFor(session).catch(() => undefined));
    return boundary && { boundary, outsideRunning: false };
  }

  /** Returns the ticket of a command that may leave. */
  admit(call: ToolCall, place: Place | undefined): string | undefined {
    return this.sandbox?.admit(call, place);
  }

  /** Calls `onEscape` if the call was a command that ran without passing through the sandbox. */
  callEnded(call: ToolCall, { ran, outcome }: ToolEnd, onEscape: () => void): void {
    if (!this.sandbox) return;
    const check = this.sandbox
      .callEnded(call, { ran: ran && outcome !== 'cancelled', failed: outcome === 'failed' })
      .then((contained) => (contained ? undefined : onEscape()))
      .finally(() => this.#checks.delete(check));
    this.#checks.add(check);
  }

  switchOff(): void {
    this.sandbox?.release();
    this.sandbox = undefined;
  }
}
