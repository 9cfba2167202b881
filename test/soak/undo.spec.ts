// Kills the real app at random moments of an undo. KILLS and SEED change how often and when.
import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, query, test } from '../support/app.ts';
import { contentsOf } from '../support/machine.ts';
import { bash } from '../support/model.ts';

const KILLS = Math.ceil(Number(process.env.KILLS ?? 100) / 5);
const NAMES = Array.from({ length: 1500 }, (_, index) => `src/${index}.txt`);

/** Runs in the page: starts to take back the last checkpoint, and does not wait for that. */
async function startUndo(sessionId: string) {
  const { call } = window.gatehouse;
  const request = { sessionId, checkpointId: (await call('checkpoints', sessionId)).value.at(-1).id, reach: 'turn' };
  const { files, fingerprint } = (await call('previewUndo', request)).value;
  void call('undo', { ...request, seen: fingerprint, paths: files.map(({ path }) => path) });
}

test(`${KILLS} kills leave no undo half done`, { tag: '@provokes-errors' }, async ({ machine, model, start }) => {
  machine.settings({ rules: { allow: ['Bash(sh edit.sh)'] } });
  const files = { ...Object.fromEntries(NAMES.map((name) => [name, 'old'])), 'edit.sh': 'sed -i s/old/new/ src/*' };
  const repo = machine.repo('shop', files);
  const states = [contentsOf(repo)];
  let app = await start();
  await app.launch('shop');
  model.replies([bash('sh edit.sh')]);
  await app.send('Go');
  await expect(app.button('1,500 files changed')).toBeVisible();
  states.push(contentsOf(repo));
  const [[sessionId]] = query(machine, 'SELECT id FROM sessions');
  const count = (table: string) => query(machine, `SELECT count(*) FROM ${table}`)[0][0];

  let cutShort = 0;
  const delays = await fc.sample(fc.noBias(fc.integer({ min: 0, max: 600 })), {
    numRuns: KILLS,
    seed: Number(process.env.SEED ?? 20261),
  });
  for (const afterMs of delays) {
    const before = count('checkpoints');
    await app.page.evaluate(startUndo, sessionId);
    await expect.poll(() => count('checkpoints'), { intervals: [5] }).toBe(before + 1);
    await pause(afterMs);
    await app.crash();
    if (new Set(NAMES.map((name) => readFileSync(join(repo, name), 'utf8'))).size > 1) cutShort++;
    app = await start();
    await expect.poll(() => count('intents')).toBe(0);
    expect(contentsOf(repo)).toEqual(states[(before + 1) % 2]);
    expect(count("items WHERE preview LIKE '%Restored 1,500 files%'")).toBeGreaterThanOrEqual(before);
  }
  console.log(`${KILLS} kills during an undo; ${cutShort} came between two of its files`);
  expect(cutShort).toBeGreaterThan(0);
});
