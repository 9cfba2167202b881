// What checkpoints cost main, and what they take on the disk.
import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { storedSession } from '../support/history.ts';
import { createMachine, writeFiles } from '../support/machine.ts';
import { openTestCore } from '../support/open-core.ts';
import { alone, type Figure } from './figures.ts';

const FILES = 100_000;

async function longestTask(work: () => Promise<unknown>) {
  const delays = monitorEventLoopDelay({ resolution: 4 });
  delays.enable();
  await work();
  delays.disable();
  return delays.max / 1e6;
}

export async function measure(): Promise<Figure[]> {
  const machine = createMachine();
  const core = await openTestCore(machine);
  const { checkpoints } = core;
  async function turn(id: string, folder: string, work: () => void) {
    const place = storedSession(id, { folder, repoPath: folder });
    await core.store.tables.sessions.put(place);
    await checkpoints.beginTurn(place, 'A turn');
    work();
    await checkpoints.endTurn(place, 0);
    await checkpoints.settled();
    return place;
  }
  async function megabytesAdded(work: () => Promise<unknown>) {
    const before = await checkpoints.size();
    await work();
    return [((await checkpoints.size()) - before) / 1e6];
  }
  try {
    const names = Array.from({ length: FILES }, (_, index) => [
      `src/${index % 1000}/file-${index}.js`,
      `${index % 5000}`,
    ]);
    const many = machine.repo('many', Object.fromEntries(names));
    const edit = () => appendFileSync(join(many, 'README.md'), 'more\n');
    let place;
    const first = await longestTask(async () => (place = await turn('first', many, edit)));
    const [{ id: checkpointId }] = await core.store.tables.checkpoints.of('first');
    const preview = await longestTask(() => checkpoints.restores.preview(place, { checkpointId, reach: 'turn' }));
    const second = await megabytesAdded(() => turn('second', many, edit));

    const lfs = machine.repo('lfs', { '.gitattributes': '*.bin filter=lfs -text\n' });
    for (let index = 0; index < 10; index++) appendFileSync(join(lfs, `${index}.bin`), randomBytes(30e6));
    for (const command of ['lfs install --local', 'add .', 'commit -qm Videos'])
      machine.git(lfs, ...command.split(' '));
    const borrowed = await megabytesAdded(() => turn('lfs', lfs, () => writeFiles(lfs, { a: '1' })));

    const growing = machine.repo('growing');
    appendFileSync(join(growing, 'data'), randomBytes(10 * 2 ** 20));
    const appended = await megabytesAdded(async () => {
      for (let count = 0; count < 10; count++)
        await turn('growing', growing, () => appendFileSync(join(growing, 'data'), 'abc'));
    });
    return [
      alone('Longest task in main during the first checkpoint of 100,000 files', 'ms', [first], 100),
      alone('Longest task in main during the preview of an undo there', 'ms', [preview], 100),
      alone('A second session there adds', 'MB', second, 1),
      alone('A session in a repository with 300 MB in LFS adds', 'MB', borrowed, 1),
      alone('An untracked file of 10.5 MB, and ten turns that each append 3 bytes, add', 'MB', appended),
    ];
  } finally {
    await core.close();
    machine.remove();
  }
}
