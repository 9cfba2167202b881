import { messageOf, ProblemError } from '../../../shared/problem.ts';
import type { Log } from '../../common/log.ts';
import type { AgentProcess } from '../../process/agent-process.ts';
import type { Cli } from '../locate.ts';
import type { ExecFilter } from './exec-filter.ts';
import type { ExecRelay } from './exec-relay.ts';
import type { Rpc } from './rpc.ts';
import { ENVIRONMENT_ID } from './wire.ts';

interface Parts {
  cli: Cli;
  codex: AgentProcess;
  rpc: Rpc;
  filter: ExecFilter;
  folder: string;
  log: Log;
}

/** The environment, in Codex's sense, whose commands and file access pass through Gatehouse. */
export class ExecEnvironment {
  readonly #parts: Parts;
  #relay?: Promise<ExecRelay>;
  #connected = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Resolves with the `environments` that select it. */
  async connect(): Promise<object[]> {
    const { rpc, folder } = this.#parts;
    const environmentId = ENVIRONMENT_ID;
    try {
      const relay = await (this.#relay = this.#openRelay());
      await rpc.call('environment/add', {
        environmentId,
        execServerUrl: await relay.url(),
        authBearerToken: relay.token,
      });
      // Codex connects in the background. This waits for it.
      await rpc.call('environment/info', { environmentId });
    } catch (error) {
      await this.close();
      throw new ProblemError({
        message: 'Codex would not run its commands through Gatehouse.',
        hint: 'Update Codex and Gatehouse.',
        detail: messageOf(error),
      });
    }
    this.#connected = true;
    return [{ environmentId, cwd: folder }];
  }

  async close(): Promise<void> {
    const relay = await this.#relay?.catch(() => undefined);
    await relay?.close();
  }

  async #openRelay(): Promise<ExecRelay> {
    const { cli, codex, filter, folder, log } = this.#parts;
    const { ExecRelay } = await import('./exec-relay.ts');
    return new ExecRelay({
      execServer: await cli.start(['exec-server', '--listen', 'stdio'], folder),
      filter: (method, params) => filter.pass(method, params),
      onBroken: (detail) => {
        if (this.#connected) codex.stop({ message: 'Codex lost the process that runs its commands.', detail });
        else void this.close();
      },
      log,
    });
  }
}
