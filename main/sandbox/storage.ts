// Where the sessions' scratch folders and the repositories' caches are kept.
import { createHash } from 'node:crypto';
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { runProgram } from '../process/run-program.ts';
import { homeOf } from '../process/user-environment.ts';

const KEPT_DAYS = { sessions: 7, caches: 30 };
const DAY_MS = 86_400_000;

const nameFor = (path: string): string => createHash('sha256').update(path).digest('hex').slice(0, 12);

/** Go's module cache, for one, is read-only. `chmod -R` follows no link. */
export async function removeFolder(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
  await remove().catch(async () => {
    await runProgram('chmod', ['-R', 'u+rwX', path], { env: { PATH: '/usr/bin:/bin' }, timeoutMs: 60_000 });
    await remove();
  });
}

export class Storage {
  /** Shared by all of the user's data folders, and hidden from commands as a whole. */
  readonly root: string;
  /** This data folder's part of it. */
  readonly own: string;

  constructor(env: NodeJS.ProcessEnv, dataFolder: string) {
    const moved = env.XDG_CACHE_HOME && isAbsolute(env.XDG_CACHE_HOME) ? env.XDG_CACHE_HOME : undefined;
    this.root = join(moved ?? join(homeOf(env), '.cache'), 'gatehouse', 'sandbox');
    this.own = join(this.root, nameFor(dataFolder));
  }

  session(id: string): string {
    return join(this.own, 'sessions', id);
  }

  caches(repoPath: string): string {
    return join(this.own, 'caches', nameFor(repoPath));
  }

  async markUsed(folders: string[], now: number): Promise<void> {
    await Promise.all(folders.map((folder) => utimes(folder, new Date(now), new Date(now)).catch(() => undefined)));
  }

  async removeUnused(now: number): Promise<void> {
    for (const [kind, days] of Object.entries(KEPT_DAYS)) {
      for (const name of await readdir(join(this.own, kind)).catch(() => [])) {
        const folder = join(this.own, kind, name);
        if (now - (await stat(folder)).mtimeMs > days * DAY_MS) await removeFolder(folder);
      }
    }
  }
}
