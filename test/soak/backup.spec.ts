// `npm run soak` kills the real app while it makes a backup, and while it restores one. KILLS and SEED as in kill.spec.ts.
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { appEnvironment, electron } from '../support/electron.ts';
import { projectRoot } from '../support/machine.ts';

const ROUNDS = Math.ceil(Number(process.env.KILLS ?? 100) / 5);

/** What the folder's events are about tells the steps apart: the copy begins, grows, and takes the place of the last. */
const moment = fc.noBias(
  fc.oneof(
    fc.record({ file: fc.constant('latest.db.part'), nth: fc.integer({ min: 1, max: 12 }) }),
    fc.record({ file: fc.constantFrom('previous.db', 'latest.db'), nth: fc.constant(1) }),
  ),
);

/** Kills the process at the nth change to a file, and resolves once it has gone. */
async function killAt(child, folder: string, { file, nth }) {
  let seen = 0;
  const watcher = watch(folder, (_, name) => name === file && ++seen === nth && child.kill('SIGKILL'));
  await once(child, 'exit');
  watcher.close();
}

function inspect(file: string) {
  const db = new Sqlite(file, { readonly: true });
  try {
    expect(db.pragma('integrity_check', { simple: true }), file).toBe('ok');
    return Number(db.prepare("SELECT value ->> 'sidebarWidth' FROM memos WHERE name = 'panes'").pluck().get());
  } finally {
    db.close();
  }
}

test(
  `${ROUNDS} kills during a backup or its restoring cost no backup`,
  { tag: '@provokes-errors' },
  async ({ machine, start }) => {
    const [file, folder] = [join(machine.data, 'gatehouse.db'), join(machine.data, 'backups')];
    const backups = () => ['latest.db', 'previous.db'].map((name) => join(folder, name)).filter(existsSync);
    // The width of the sidebar stands for the state of the database, and rises with each round.
    const store = ({ page }, sidebarWidth: number) =>
      page.evaluate((panes) => window.gatehouse.call('savePanes', panes), { sidebarWidth });

    mkdirSync(folder);
    await (await start()).electronApp.close();
    const db = new Sqlite(file);
    db.exec("INSERT INTO memos VALUES ('ballast', json_quote(hex(randomblob(6000000))))");
    db.close();
    const first = await start();
    await store(first, 220);
    await first.electronApp.close();

    let [backedUp, cutShort, restoresCutShort] = [220, 0, 0];
    const moments = await fc.sample(moment, { numRuns: ROUNDS, seed: Number(process.env.SEED ?? 20261) });
    for (const [round, when] of moments.entries()) {
      const app = await start();
      await store(app, 221 + round);
      const killed = killAt(app.electronApp.process(), folder, when);
      app.electronApp.process().kill('SIGTERM');
      await killed;
      const newest = Math.max(...backups().map(inspect));
      expect([inspect(file), newest >= backedUp]).toEqual([221 + round, true]);
      if (newest < 221 + round) cutShort++;
      backedUp = newest;
      if (round % 2) continue;

      // The database is lost as well, and the start that restores it is killed too.
      rmSync(file);
      const restoring = spawn(electron.binary, [...electron.flags, projectRoot], {
        env: appEnvironment(machine),
        stdio: 'ignore',
      });
      await killAt(restoring, machine.data, {
        file: round % 4 ? 'gatehouse.db.notice' : 'gatehouse.db.restoring',
        nth: 1,
      });
      if (!existsSync(file)) restoresCutShort++;
      const next = await start();
      await expect(next.page.getByText(/was missing, so Gatehouse started from its backup/)).toBeVisible();
      expect(inspect(file)).toBe(backedUp);
      await next.electronApp.close();
    }
    await (await start()).electronApp.close();
    console.log(`${ROUNDS} rounds: ${cutShort} backups and ${restoresCutShort} restores were cut short`);
    expect(readdirSync(folder).sort()).toEqual(['latest.db', 'previous.db']);
    expect(Math.min(cutShort, restoresCutShort)).toBeGreaterThan(0);
  },
);
