import { realpath, stat } from 'node:fs/promises';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import type { Store } from '../../store/store.ts';
import type { Adapter } from '../adapter.ts';
import type { AgentRegistry } from '../registry.ts';

interface Dependencies {
  agents: Pick<AgentRegistry, 'detection' | 'environment'>;
  store: Store;
  log: Log;
}

/** Changes when the CLI is updated, which some do by themselves while Gatehouse runs. */
export async function fingerprintOf(path: string, version: string | undefined): Promise<string> {
  const real = await realpath(path);
  const { size, mtimeMs } = await stat(real);
  return JSON.stringify([version, real, size, mtimeMs]);
}

/** Knows which CLIs have shown in a trial that they start commands through the shim. */
export class Proofs {
  readonly #deps: Dependencies;
  readonly #proving = new Map<string, Promise<void>>();
  readonly #closed = new AbortController();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Runs the trial, unless this very CLI has passed it. A failure is not remembered, since its cause can be mended. */
  async require(adapter: Adapter): Promise<void> {
    const { id, name } = adapter;
    const { path, version, problem } = await this.#deps.agents.detection(adapter);
    if (!path && problem) throw new ProblemError(problem);
    // An agent without a CLI is part of Gatehouse.
    if (!path) return;
    try {
      const fingerprint = await fingerprintOf(path, version);
      const key = `${id} ${fingerprint}`;
      const proving =
        this.#proving.get(key) ?? this.#prove(adapter, path, fingerprint).finally(() => this.#proving.delete(key));
      this.#proving.set(key, proving);
      await proving;
    } catch (error) {
      throw new ProblemError({
        message: `${version ? `${name} ${version}` : name} did not start a trial command in the sandbox.`,
        hint: `Update ${name} and Gatehouse, or go back to a version of ${name} that worked. If its path in Settings is a wrapper, name the program itself.`,
        detail: messageOf(error),
      });
    }
  }

  forget(agentId: string): void {
    const { store, log } = this.#deps;
    store.tables.appState
      .put(`sandbox-proof:${agentId}`, null)
      .catch((error) => log.warn('Could not forget that a trial passed', error));
  }

  /** Ends the trials that are running, and resolves once nothing is left of them. */
  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.allSettled(this.#proving.values());
  }

  async #prove(adapter: Adapter, path: string, fingerprint: string): Promise<void> {
    const { agents, store, log } = this.#deps;
    const { signal } = this.#closed;
    const name = `sandbox-proof:${adapter.id}` as const;
    signal.throwIfAborted();
    if ((await store.tables.appState.get(name)) === fingerprint) return;
    const [{ runTrial }, environment] = await Promise.all([import('./trial.ts'), agents.environment(adapter.id)]);
    await runTrial({ adapter, path, environment, signal });
    log.info(`${adapter.name} passed the sandbox's trial.`);
    await store.tables.appState
      .put(name, fingerprint)
      .catch((error) => log.warn('Could not remember that a trial passed', error));
  }
}
