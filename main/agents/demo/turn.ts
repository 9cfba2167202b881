import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Action } from '../../../shared/action.ts';
import { messageOf } from '../../../shared/problem.ts';
import type { Clock } from '../../common/clock.ts';
import type { AgentHost } from '../adapter.ts';
import { fileChange, presentText } from '../file-change.ts';
import { DEMO_FILE, demoSource, GREETINGS, LINES } from './script.ts';

const MS_PER_WORD = 18;

export interface Stage {
  host: AgentHost;
  folder: string;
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

  await say(stage, LINES.beforeEdit);
  const source = demoSource(String(reply.values.greeting));
  const change = fileChange(path, await presentText(path), source);
  await use(stage, 'Edit', { kind: 'write', files: [change] }, () => writeFile(path, source));

  await say(stage, LINES.beforeCommand);
  await use(
    stage,
    'Shell',
    { kind: 'shell', command: `git add ${DEMO_FILE} && git status --short`, cwd: folder },
    async () => {
      await stage.git(['add', DEMO_FILE]);
      return stage.git(['status', '--short']);
    },
  );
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
