// The process that holds every pty. It is apart from main because node-pty leaves a pty open in each child that its
// process starts later. In main those are the agents, which could then type into the person's shell.
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../../shared/problem.ts';
import type { FromHost, Program, ToHost } from '../host-protocol.ts';
import { HostedTab } from './hosted-tab.ts';
import { makeSpawnHelperRunnable } from './spawn-helper.ts';

interface ParentPort {
  postMessage(message: FromHost): void;
  on(event: 'message', listener: (event: { data: ToHost }) => void): void;
}

// Electron gives its utility processes this port. In plain Node the parent is reached through `process` itself.
const { parentPort } = process as { parentPort?: ParentPort };
const tabs = new Map<string, HostedTab>();
const library = await import('node-pty').catch((error: unknown) => messageOf(error));

function send(message: FromHost): void {
  if (parentPort) parentPort.postMessage(message);
  else process.send?.(message);
}

function start(id: string, program: Program): void {
  if (typeof library === 'string') return send({ kind: 'failed', id, cause: 'load', detail: library });
  try {
    const folder = fileURLToPath(new URL('..', import.meta.resolve('node-pty')));
    // An installer's copy was mended when it was packed.
    if (process.platform === 'darwin' && !folder.includes('app.asar')) makeSpawnHelperRunnable(folder);
    tabs.set(id, new HostedTab(id, program, library.spawn, send));
    send({ kind: 'started', id });
  } catch (error) {
    send({ kind: 'failed', id, cause: 'spawn', detail: messageOf(error) });
  }
}

function receive(message: ToHost): void {
  if (message.kind === 'start') return start(message.id, message.program);
  tabs.get(message.id)?.receive(message);
  if (message.kind === 'close') tabs.delete(message.id);
}

if (parentPort) parentPort.on('message', ({ data }) => receive(data));
else process.on('message', receive).on('disconnect', () => process.kill(process.pid));
