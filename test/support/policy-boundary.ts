import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { boundaryOf } from '../../main/sandbox/boundary.ts';
import type { Machine } from './machine.ts';

/** The boundary of a session in this folder, for judging calls without starting a sandbox. */
export function boundaryFor(machine: Machine, folder: string, { writable = [], hidden = [] } = {}) {
  const storage = join(machine.home, '.cache', 'gatehouse');
  const [scratch, caches] = ['scratch', 'caches'].map((name) => join(storage, basename(folder), name));
  for (const each of [scratch, caches]) mkdirSync(each, { recursive: true });
  const [own, common] = machine
    .git(folder, 'rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir')
    .split('\n');
  return boundaryOf(
    { folder, git: { own, common, trusted: [] }, scratch, caches },
    { env: machine.env, settings: { writable, hidden }, dataFolder: machine.data, storage },
  );
}
