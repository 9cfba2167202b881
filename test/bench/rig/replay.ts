// Records what the real Claude Code prints, and plays it back as `claude`: twenty real ones would starve the app of CPU.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fingerprintOf } from '../../../main/agents/trial/proofs.ts';
import { openDatabase } from '../../../main/store/database.ts';
import { CLIS } from '../../support/clis.ts';
import { createMachine } from '../../support/machine.ts';
import { startModel } from '../../support/model.ts';
import { bareDriver, PROMPT_ID } from './bare-driver.ts';

const VERSION = '99.0.0';

export async function withRealClaude(work) {
  const [machine, model] = [createMachine(), await startModel()];
  CLIS.claude.install(machine, model.url);
  machine.settings({ sandbox: { enabled: true }, rules: { allow: ['Bash(touch *)'], ask: ['Bash(mkdir *)'] } });
  try {
    return await work({ machine, model, repo: machine.repo('shop') });
  } finally {
    model.close();
    machine.remove();
  }
}

/** One turn's output for each list of replies. Paths in it start with `REPO`. */
export const record = (turns: Record<string, (repo: string) => unknown[]>) =>
  withRealClaude(async ({ machine, model, repo }) => {
    const recorded = {};
    for (const [name, replies] of Object.entries(turns)) {
      const driver = await bareDriver(machine, repo);
      model.replies(...replies(repo));
      const { lines } = await driver.turn('ask', PROMPT_ID);
      Object.assign(recorded, { hello: driver.hello, [name]: lines.map((line) => line.replaceAll(repo, 'REPO')) });
      driver.close();
    }
    return recorded;
  });

export const spoken = (pieces) => [{ type: 'text', text: '', pieces }];

/** Puts a `claude` on the machine that answers a message with the lines that `play` gives for it. */
export async function installReplay(machine, hello, play: (text: string) => Iterable<string> | AsyncIterable<string>) {
  const server = createServer({ noDelay: true }, (socket) => {
    let [folder, answered] = [undefined, undefined];
    socket.on('error', () => {});
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', async (line) => {
        if (!folder) return void (folder = line);
        const { type, uuid, request_id, message } = JSON.parse(line);
        if (type === 'control_response') return answered?.();
        if (type === 'control_request')
          return void socket.write(`${JSON.stringify({ ...hello, response: { ...hello.response, request_id } })}\n`);
        for await (const each of play(message.content)) {
          if (socket.destroyed) return;
          socket.write(`${each.replaceAll(PROMPT_ID, uuid).replaceAll('REPO', folder)}\n`);
          if (each.startsWith('{"type":"control_request"')) await new Promise((resolve) => (answered = resolve));
        }
      });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const script = `#!/bin/bash
[ "$1" = --version ] && echo ${VERSION} && exit
exec 3<>/dev/tcp/127.0.0.1/${server.address().port}
pwd >&3
cat <&3 &
cat >&3
kill $!
`;
  writeFileSync(join(machine.bin, 'claude'), script, { mode: 0o755 });
  // It runs no commands, so it would fail the sandbox's trial.
  const proof = await fingerprintOf(join(machine.bin, 'claude'), VERSION);
  const { db, tables } = openDatabase({ file: join(machine.data, 'gatehouse.db') });
  tables.appState.put('sandbox-proof:claude', proof);
  db.close();
}
