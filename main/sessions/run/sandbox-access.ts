import { ProblemError } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import type { Adapter } from '../../agents/adapter.ts';
import type { Proofs } from '../../agents/trial/proofs.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';

/** Decides whether a session can be contained: on this computer, in its folder, and with its agent. */
export class SandboxAccess {
  readonly #sandboxes: Pick<Sandboxes, 'require'>;
  readonly #proofs: Proofs;

  constructor(sandboxes: Pick<Sandboxes, 'require'>, proofs: Proofs) {
    this.#sandboxes = sandboxes;
    this.#proofs = proofs;
  }

  /** Rejects with the reason when it cannot. */
  async require({ folder, mode }: Pick<Session, 'folder' | 'mode'>, adapter: Adapter): Promise<void> {
    const { name, capabilities } = adapter;
    if (!capabilities.canSandbox)
      throw new ProblemError({
        message: `${name} offers no way to run its commands in the sandbox.`,
        hint: 'Claude Code, Codex, Copilot and OpenCode do.',
      });
    if (mode === 'reviewer')
      throw new ProblemError({
        message: `The sandbox needs the gate, and in this mode ${capabilities.ownReviewer} takes the gate's place.`,
        hint: 'Choose another mode.',
      });
    await this.#sandboxes.require(folder);
    await this.#proofs.require(adapter);
  }

  /** Makes the agent pass its trial again before its next sandboxed session. */
  distrust(adapter: Adapter): void {
    this.#proofs.forget(adapter.id);
  }
}
