// An agent with no CLI and no model, for scenarios of the gate and the runner that no CLI affects.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Serial } from '../../main/common/serial.ts';
import { startCore, testMachine } from './core.ts';

/** One thing that the agent does in a turn. */
type Step = (turn: { host; folder: string; env; signal: AbortSignal; agent; shell: string }) => void | Promise<void>;

export const says =
  (delta: string): Step =>
  ({ host }) => {
    const id = randomUUID();
    host.emit({ type: 'text', id, channel: 'reply', delta });
    host.emit({ type: 'text-end', id });
  };

/** Makes a call, and does `work` if the gate allows it. With `asks: false`, it does not ask. */
export const calls =
  (action, { asks = true, work = async () => {} } = {}): Step =>
  async ({ host, signal, agent }) => {
    const call = { id: randomUUID(), tool: action.tool ?? action.kind, action };
    host.emit({ type: 'tool-start', call });
    const verdict = asks ? await host.approve(call, { signal }) : { allow: true };
    if (verdict.allow) await work();
    else agent.refusals.push(verdict.reason);
    host.emit({ type: 'tool-end', id: call.id, outcome: verdict.allow ? 'done' : 'denied', ran: verdict.allow });
  };

/** A command that really runs, if it is allowed: through the sandbox's shim if there is one, unless `shell` says otherwise. */
export const runs =
  (command: string, { shell = undefined, leaveSandbox = undefined, ...options } = {}): Step =>
  (turn) => {
    const { folder: cwd, env, agent } = turn;
    const work = () =>
      new Promise((resolve) =>
        execFile(shell ?? turn.shell, ['-c', command], { cwd, env }, (error, stdout, stderr) =>
          resolve(agent.results.push({ code: error?.code ?? 0, stdout, stderr })),
        ),
      );
    return calls({ kind: 'shell', command, cwd, leaveSandbox }, { ...options, work })(turn);
  };

export const together =
  (...steps: Step[]): Step =>
  async (turn) => {
    await Promise.all(steps.map((step) => step(turn)));
  };

/** Says nothing until it is interrupted. */
export const hangs: Step = async ({ signal }) => {
  if (!signal.aborted) await once(signal, 'abort');
};

export function scriptedAgent(capabilities = {}) {
  const script: Step[][] = [];
  const agent = {
    /** The text of every prompt, and the reason of every refusal, as the agent got them. */
    prompts: [],
    refusals: [],
    /** The exit code and output of every command that ran. */
    results: [],
    starts: 0,
    /** The way into the sandbox, as the running agent was given it. */
    entrance: undefined,
    /** Queues the steps of one turn. A turn with none queued says "Done." */
    plays: (...steps: Step[]) => void script.push(steps),
    /** Ends the running agent unasked. With no problem, its exit looks clean. */
    exits: undefined as (problem?: object) => void,
    adapter: {
      id: 'scripted',
      name: 'Scripted agent',
      capabilities: { neverSubmits: [], denialEndsTurn: false, canSandbox: true, limits: [], ...capabilities },
      detect: async () => ({ state: 'ready', models: [] }),
      startupCode: async () => [],
      start: async (options, host) => connect(options, host),
    },
  };

  function connect({ folder, env, sandbox }, host) {
    const turns = new Serial();
    let turn = new AbortController();
    const exit = (problem) => {
      host.emit({ type: 'exit', problem });
      turn.abort();
    };
    async function play({ id, text }, signal) {
      agent.prompts.push(text);
      host.emit({ type: 'busy' });
      host.emit({ type: 'prompt-taken', id });
      for (const step of script.shift() ?? [says('Done.')])
        if (!signal.aborted) await step({ host, folder, env, signal, agent, shell: sandbox?.bash ?? 'bash' });
      host.emit({ type: 'turn-end', outcome: signal.aborted ? 'interrupted' : 'completed' });
      host.emit({ type: 'idle' });
    }
    agent.starts++;
    agent.entrance = sandbox;
    agent.exits = exit;
    host.emit({ type: 'ready' });
    return {
      send(prompt) {
        const { signal } = turn;
        void turns.run(() => play(prompt, signal));
      },
      interrupt() {
        const interrupted = turn;
        turn = new AbortController();
        // A real agent hears of an interrupt a moment later, after the gate has withdrawn its requests.
        setImmediate(() => interrupted.abort());
      },
      setModel: async () => {},
      stop: exit,
    };
  }
  return agent;
}

/** A repository, and a session of the scripted agent in it. */
export async function scriptedSession({ files = {}, settings = {}, capabilities = {}, mode = undefined } = {}) {
  const machine = testMachine();
  machine.settings({ defaultAgent: 'scripted', ...settings });
  const repo = machine.repo('app', files);
  const agent = scriptedAgent(capabilities);
  const core = await startCore(machine, { adapters: () => [agent.adapter] });
  const session = await core.launch(repo, { mode });
  return { machine, repo, agent, core, session, exists: (name: string) => existsSync(join(repo, name)) };
}
