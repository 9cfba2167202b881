import type { Billing } from '../../../shared/agent.ts';
import { problemOf } from '../../../shared/problem.ts';
import { Serial } from '../../common/serial.ts';
import type { Adapter, AdapterTools, AgentHost, Connection, StartOptions } from '../adapter.ts';
import { DEMO_REMOTE, VERDICTS } from './script.ts';
import { playTurn } from './turn.ts';

export { DEMO_FILES, DEMO_PROMPT, DEMO_REMOTE } from './script.ts';
export const DEMO_AGENT = 'demo';

const billing: Billing = { kind: 'free', label: 'No account needed' };

function connect({ clock, git }: AdapterTools, options: StartOptions, host: AgentHost): Connection {
  const turns = new Serial();
  let controller = new AbortController();

  async function play(id: string, signal: AbortSignal): Promise<void> {
    host.emit({ type: 'prompt-taken', id });
    host.emit({ type: 'busy' });
    try {
      await playTurn({ ...options, host, clock, signal, git: (args) => git(options.folder, args) });
      host.emit({ type: 'turn-end', outcome: 'completed' });
    } catch (error) {
      if (!signal.aborted) host.emit({ type: 'notice', level: 'error', problem: problemOf(error) });
      host.emit({ type: 'turn-end', outcome: signal.aborted ? 'interrupted' : 'failed' });
    }
    host.emit({ type: 'idle' });
  }

  host.emit({ type: 'ready', billing });
  return {
    send({ id }) {
      const { signal } = controller;
      void turns.run(() => play(id, signal));
    },
    interrupt() {
      controller.abort();
      controller = new AbortController();
    },
    setModel: () => Promise.resolve(),
    stop() {
      controller.abort();
      void turns.run(() => Promise.resolve(host.emit({ type: 'exit' })));
    },
  };
}

/** A script in place of a model, so that the gate can be tried without any CLI or account. */
export const demoAdapter = (deps: AdapterTools): Adapter => ({
  id: DEMO_AGENT,
  name: 'Demo agent',
  capabilities: { scripted: true, neverSubmits: [], denialEndsTurn: false, canSandbox: true, limits: [] },
  detect: () => Promise.resolve({ state: 'ready', billing, models: [] }),
  startupCode: () => Promise.resolve([]),
  scriptedVerdict: (action) =>
    VERDICTS[action.kind === 'shell' && action.command.includes(DEMO_REMOTE) ? 'outside' : 'inside'],
  start: (options, host) => Promise.resolve(connect(deps, options, host)),
});
