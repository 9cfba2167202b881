import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { join as commandLine } from 'shlex';
import type { Action } from '../../../shared/action.ts';
import { messageOf } from '../../../shared/problem.ts';
import type { Clock } from '../../common/clock.ts';
import type { AgentHost, StartOptions } from '../adapter.ts';
import { fileChange, presentText } from '../file-change.ts';
import { DEMO_FILE, DEMO_REMOTE, demoSource, GREETINGS, LINES } from './script.ts';

const MS_PER_WORD = 18;
const COMMAND_LIMIT_MS = 30_000;

export interface Stage extends StartOptions {
  host: AgentHost;
  clock: Clock;
  git: (args: string[]) => Promise<string>;
  signal: AbortSignal;
}

class Declined extends Error {}

async function say(
  { host, clock, signal }: Stage,
  text: string,
  channel: 'reply' | 'thinking' = 'reply',
): Promise<void> {
  const id = randomUUID();
  for (const delta of text.split(/(?<=\s)/)) {
    signal.throwIfAborted();
    host.emit({ type: 'text', id, channel, delta });
    await new Promise<void>((resolve) => clock.after(MS_PER_WORD, resolve));
  }
  host.emit({ type: 'text-end', id });
}

async function use(
  { host, signal }: Stage,
  tool: string,
  action: Action,
  work: () => Promise<string | void>,
): Promise<void> {
  const call = { id: randomUUID(), tool, action };
  const verdict = await host.approve(call, { signal });
  signal.throwIfAborted();
  if (!verdict.allow) throw new Declined(verdict.reason);
  const result = await work().then(
    (output) => ({ outcome: 'done' as const, output: output ?? undefined }),
    (error) => ({ outcome: 'failed' as const, output: messageOf(error) }),
  );
  host.emit({ type: 'tool-end', id: call.id, ran: true, ...result });
}

/** Runs git commands in a row. Without the sandbox they need no shell, so that Windows can play the demo too. */
function runGit(stage: Stage, commands: string[][], leaveSandbox?: string): Promise<void> {
  const { sandbox, spawner, env, folder: cwd, signal } = stage;
  const command = commands.map((args) => commandLine(['git', ...args])).join(' && ');
  return use(stage, 'Shell', { kind: 'shell', command, cwd, leaveSandbox: sandbox && leaveSandbox }, async () => {
    if (sandbox) {
      const { code, stdout, stderr } = await spawner.run(sandbox.bash, ['-c', command], {
        env,
        cwd,
        signal,
        timeoutMs: COMMAND_LIMIT_MS,
      });
      if (code !== 0) throw new Error(stderr);
      return stdout;
    }
    let output = '';
    for (const args of commands) output += await stage.git(args);
    return output;
  });
}

async function tour(stage: Stage): Promise<void> {
  const { host, folder, signal } = stage;
  const path = join(folder, DEMO_FILE);
  await say(stage, LINES.thought, 'thinking');
  await say(stage, LINES.opening);
  await use(stage, 'Read', { kind: 'read', paths: [path] }, () => readFile(path, 'utf8'));
  await say(stage, LINES.afterRead);

  const field = {
    id: 'greeting',
    label: 'Which greeting should I use?',
    required: true,
    multiple: false,
    allowOther: true,
  };
  const reply = await host.ask({ kind: 'form', fields: [{ ...field, type: 'choice', choices: GREETINGS }] }, signal);
  if (!reply.allow) throw new Declined(reply.reason);

  await say(stage, stage.sandbox ? LINES.containedWork : LINES.openWork);
  const source = demoSource(String(reply.values.greeting));
  const change = fileChange(path, await presentText(path), source);
  await use(stage, 'Edit', { kind: 'write', files: [change] }, () => writeFile(path, source));
  await runGit(stage, [
    ['add', DEMO_FILE],
    ['commit', '--allow-empty', '-m', 'Reword the greeting', DEMO_FILE],
  ]);

  await say(stage, LINES.beforeCrossing);
  await runGit(stage, [['push', DEMO_REMOTE, 'HEAD']], 'A push writes outside the repository');
}

/** Plays the script once. Rejects when it is interrupted. */
export async function playTurn(stage: Stage): Promise<void> {
  try {
    await tour(stage);
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    await say(stage, LINES.denied(error.message));
  }
  await say(stage, LINES.closing);
}
