import { existsSync } from 'node:fs';
import type { Push, Snapshot } from '../../shared/contract.ts';
import { problemOf } from '../../shared/problem.ts';
import type { SandboxStatus } from '../../shared/sandbox.ts';
import type { Core } from '../core.ts';

type Parts = Pick<Core, 'settings' | 'supervisor' | 'sandboxes'>;

/**
 * Preselects the sandbox for a new profile. The setting is written as soon as the self-test passes, so that it holds
 * however the person goes on, and the window's tick box is the setting itself.
 */
export class SandboxOffer {
  state: Snapshot['sandboxOffer'];
  readonly #core: Parts;
  readonly #push: (push: Push) => void;
  #checked?: Promise<SandboxStatus>;

  /** Must come before anything that creates the settings file, such as adding a folder. */
  constructor(core: Parts, push: (push: Push) => void) {
    this.#core = core;
    this.#push = push;
    const isNew = !existsSync(core.settings.state.file) && core.supervisor.all().length === 0;
    this.state = isNew ? 'pending' : undefined;
  }

  /** Runs the self-test, unless it has passed. */
  check(): Promise<SandboxStatus> {
    this.#checked = this.#checkAndPreselect();
    return this.#checked;
  }

  /** A launch waits for this, so that a quick first one does not go without the sandbox. */
  async settled(): Promise<void> {
    if (this.state === 'pending') await (this.#checked ?? this.check());
  }

  /** Once an agent has worked, nothing but the person changes the setting. */
  end(): void {
    if (this.state) this.#become(undefined);
  }

  async #checkAndPreselect(): Promise<SandboxStatus> {
    const { sandboxes, settings } = this.#core;
    const status = await sandboxes.check();
    if (status.state !== 'ready' || this.state !== 'pending') return status;
    await settings
      .change(['sandbox', 'enabled'], true)
      .catch((error) => this.#push({ kind: 'problem', problem: problemOf(error) }));
    if (this.state === 'pending') this.#become('made');
    return status;
  }

  #become(state: Snapshot['sandboxOffer']): void {
    this.state = state;
    this.#push({ kind: 'sandbox-offer', state });
  }
}
