// Sessions that were begun in a terminal: many of them at the start, and a large one as it is imported.
import { join } from 'node:path';
import { CLIS } from '../support/clis.ts';
import { createMachine } from '../support/machine.ts';
import { writeLargeClaudeSession, writeSmallClaudeSessions } from '../support/outside-sessions.ts';
import { alone, ratio } from './figures.ts';
import { pause, repeat, withApp } from './rig/app.ts';

/** The app starts on the repository's page, which is where they are listed. */
async function machineWith(write: (config: string, repo: string) => unknown) {
  const machine = createMachine();
  process.on('exit', () => machine.remove());
  CLIS.claude.install(machine, 'http://127.0.0.1:9');
  const path = machine.repo('shop');
  write(join(machine.home, '.claude'), path);
  await withApp(machine, (app) => app.tool('call', 'saveView', { kind: 'repo', path }));
  return { machine, path };
}

export async function measure() {
  const none = await machineWith(() => {});
  const many = await machineWith(writeSmallClaudeSessions);
  const large = await machineWith(writeLargeClaudeSession);
  async function importLarge(app) {
    const row = '[aria-label="Begun in a terminal"] .card-row';
    await app.tool('until', row);
    const longest = await app.watchStalls();
    const started = performance.now();
    await app.tool('click', row);
    await app.tool('until', '.transcript .note', 'Imported');
    const seconds = (performance.now() - started) / 1000;
    await pause(500);
    const stalls = await longest();
    const [{ id }] = JSON.parse(await app.tool('call', 'snapshot')).sessions;
    await app.tool('call', 'deleteSession', id);
    await app.tool('call', 'saveView', { kind: 'repo', path: large.path });
    return { ...stalls, seconds };
  }
  const all = await repeat(async () => ({
    none: await withApp(none.machine, ({ startMs }) => startMs),
    many: await withApp(many.machine, ({ startMs }) => startMs),
    ...(await withApp(large.machine, importLarge, { inspect: true })),
  }));
  return [
    ratio('Start with 1,000 outside sessions, against none', 'ms', all.many, all.none, 1.15),
    alone('Importing 50 MB', 's', all.seconds),
    alone('Longest task in the window meanwhile', 'ms', all.task, 100),
    alone('Longest gap in main meanwhile', 'ms', all.main, 100),
  ];
}
