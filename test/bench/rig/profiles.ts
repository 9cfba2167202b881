// Data folders with a history. Writing a million events takes minutes, so each is made once for a run.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { toStored } from '../../../main/sessions/record/items.ts';
import { openDatabase } from '../../../main/store/database.ts';
import { NO_USAGE } from '../../../shared/session.ts';
import { storedSession } from '../../support/history.ts';
import { createMachine } from '../../support/machine.ts';
import { withApp } from './app.ts';

export const TERMS = { common: 'function', rare: 'zanzibar-ferry', absent: 'the queue function of nothing' };
/** The calls that a section wants a request for, which the sandbox would spare. */
const ASKED = ['Bash(make *)', 'Edit(large.js)'];
const WORDS =
  'the queue lease batch retry commit cursor buffer schema token parser worker socket index of render cache'.split(' ');

function itemAt(seq: number, serial: number, folder: string, mark: string) {
  const words = (count: number) =>
    Array.from(
      { length: count },
      (_, n) => WORDS[(Math.imul(serial + n * 7919, 2654435761) >>> 9) % WORDS.length],
    ).join(' ');
  const [common, step] = [{ seq, at: 1e12 + serial }, seq % 5];
  if (step === 0) return { ...common, kind: 'prompt', delivery: 'taken', text: `Fix ${words(6)} ${serial}` };
  if (step === 3)
    return {
      ...common,
      kind: 'reply',
      streaming: false,
      text: `The **${words(2)}** function now has \`${words(1)}${serial}\`: ${words(12)}. ${mark}`,
    };
  if (step === 4) return { ...common, kind: 'turn', outcome: 'completed', durationMs: 4000, usage: NO_USAGE };
  const call = {
    id: `${serial}`,
    tool: 'Bash',
    action: { kind: 'shell', command: `rg ${words(1)} src/${serial}`, cwd: folder },
  };
  return {
    ...common,
    kind: 'tool',
    call,
    status: 'done',
    output: `${words(5)}\n${words(5)}`,
    decision: { outcome: 'allowed', by: 'built-in', waitedMs: 0 },
  };
}

async function build(repoCount: number, sessions: [id: string, items: number][]) {
  const machine = createMachine();
  process.on('exit', () => machine.remove());
  machine.settings({ maxConcurrent: 30, sandbox: { enabled: true }, rules: { ask: ASKED } });
  const repos = [machine.repo('repo-0')];
  for (let n = 1; n < repoCount; n++)
    cpSync(repos[0], (repos[n] = join(machine.code, `repo-${n}`)), {
      recursive: true,
      filter: (path) => !path.includes('hooks'),
    });
  const { db, tables } = openDatabase({ file: join(machine.data, 'gatehouse.db') });
  let serial = 0;
  for (const [index, [id, count]] of sessions.entries()) {
    const folder = repos[index % repoCount];
    db.transaction(() => {
      tables.sessions.put(
        storedSession(id, { repoPath: folder, folder, agentId: 'claude', createdAt: index, sandbox: true }),
      );
      for (let seq = 0; seq < count; seq++, serial++)
        tables.items.put(
          id,
          toStored(itemAt(seq, serial, folder, seq === count - 2 ? `End of ${id}` : serial === 503 ? TERMS.rare : '')),
        );
      while (!tables.search.index());
    })();
  }
  db.close();
  // The first start scans, and fills Chromium's caches.
  await withApp(machine, () => {});
  return { machine, repos };
}

const many = (name: string, count: number, items: number) =>
  Array.from({ length: count }, (_, n): [string, number] => [`${name} ${n}.`, items]);
const lazy = <T>(make: () => T) => {
  let made: T;
  return () => (made ??= make());
};

export const emptyProfile = lazy(() => build(5, []));
/** 100,000 events. */
export const tenSessions = lazy(() => build(10, many('Session', 10, 10_000)));
/** 1,000 repositories and 1,000,000 events. */
export const largeProfile = lazy(() =>
  build(1000, [...many('Old', 899, 1000), ['Rest', 900], ['Short', 100], ['Long', 100_000]]),
);
