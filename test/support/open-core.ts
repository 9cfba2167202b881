import { join } from 'node:path';
import { format } from 'node:util';
import { builtInAdapters } from '../../main/agents/built-in.ts';
import { systemClock } from '../../main/common/clock.ts';
import { Redactor } from '../../main/common/redactor.ts';
import { openCore } from '../../main/core.ts';
import { systemSpawner } from '../../main/process/spawner.ts';
import { Store } from '../../main/store/store.ts';
import type { Push } from '../../shared/contract.ts';
import type { TerminalOutput } from '../../shared/terminal.ts';
import { type Machine, projectRoot } from './machine.ts';
import { nodeTerminalHost } from './terminal-host.ts';

/** The whole app but its window, in this process. */
export async function openTestCore(machine: Pick<Machine, 'data' | 'env'>, options = {}) {
  const pushes: Push[] = [];
  const terminalOutput: TerminalOutput[] = [];
  const logged: string[] = [];
  const note = (...parts: unknown[]) => void logged.push(format(...parts));
  const core = await openCore({
    dataFolder: machine.data,
    store: new Store({ file: join(machine.data, 'gatehouse.db') }, join(projectRoot, 'main', 'store', 'worker.ts')),
    env: machine.env,
    adapters: builtInAdapters,
    spawner: systemSpawner,
    clock: systemClock,
    log: { debug: note, info: note, warn: note, error: note },
    redactor: new Redactor(),
    version: '0.0.0',
    push: (push) => pushes.push(push),
    terminal: { startHost: nodeTerminalHost(machine.env), onOutput: (output) => terminalOutput.push(output) },
    ...options,
  });
  return { ...core, pushes, terminalOutput, logged };
}
