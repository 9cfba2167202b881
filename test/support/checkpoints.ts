import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isChosenByDefault } from '../../shared/changes.ts';
import { startCore, testMachine } from './core.ts';
import { storedSession } from './history.ts';
import { writeFiles } from './machine.ts';

/** Every file and link with its permissions, nested repositories' own data included. A huge file is known by its size. */
export function everyByte(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(join(folder, prefix)).flatMap((name) => {
    const path = prefix + name;
    const stats = lstatSync(join(folder, path));
    if (path === '.git') return [];
    if (stats.isDirectory()) return Object.entries(everyByte(folder, `${path}/`));
    if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(join(folder, path))}`]];
    const content = stats.size > 2 ** 26 ? `${stats.size} bytes` : readFileSync(join(folder, path), 'latin1');
    return [[path, `${(stats.mode & 0o777).toString(8)} ${content}`]];
  });
  return Object.fromEntries(entries);
}

/** A stopped session in a repository, whose turns are plain functions. */
export async function tracked(files = {}, prepare = (on) => on.repo('app', files), machine = testMachine()) {
  const repo = prepare(machine);
  const core = await startCore(machine);
  const { checkpoints, store } = core;

  async function sessionIn(folder: string, id: string) {
    const place = storedSession(id, { folder, repoPath: repo });
    await store.tables.sessions.put(place);
    await core.supervisor.open();
    const latest = async () => (await store.tables.checkpoints.of(id)).at(-1).id;
    const preview = (checkpointId: string, reach = 'turn') =>
      checkpoints.restores.preview(place, { checkpointId, reach });
    return {
      place,
      preview,
      /** Each listed path, with how it stands. */
      listed: async (checkpointId: string, reach = 'turn') =>
        Object.fromEntries((await preview(checkpointId, reach)).files.map(({ path, status }) => [path, status])),
      async turn(work: () => unknown) {
        await checkpoints.beginTurn(place, 'A turn');
        await work();
        await checkpoints.endTurn(place, 0);
        return latest();
      },
      /** Returns the id of the restore's own checkpoint. */
      async undo(checkpointId: string, { reach = 'turn', paths = undefined } = {}) {
        const { files, fingerprint: seen } = await preview(checkpointId, reach);
        paths ??= files.filter(isChosenByDefault).map(({ path }) => path);
        await checkpoints.restores.restore(place, { checkpointId, reach, seen, paths });
        return latest();
      },
    };
  }

  const write = (more) => writeFiles(repo, more);
  const read = (name: string) => readFileSync(join(repo, name), 'utf8');
  return { machine, repo, core, checkpoints, write, read, sessionIn, ...(await sessionIn(repo, 's')) };
}
