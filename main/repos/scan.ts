import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

const MAX_DEPTH = 4;
const FOLDERS_AT_ONCE = 16;
const NEVER_HOLDS_PROJECTS = /^(\..*|node_modules|Library|AppData|Applications)$/;

/** Finds the repositories under a folder, nearest first. Links are not followed, nor repositories entered. */
export async function* findRepositories(root: string): AsyncGenerator<string> {
  let level = [root];
  for (let depth = 0; depth <= MAX_DEPTH && level.length > 0; depth++) {
    const next: string[] = [];
    for (let start = 0; start < level.length; start += FOLDERS_AT_ONCE) {
      const read = level.slice(start, start + FOLDERS_AT_ONCE).map(async (folder) => ({
        folder,
        entries: await readdir(folder, { withFileTypes: true }).catch(() => []),
      }));
      for (const { folder, entries } of await Promise.all(read)) {
        const isRepository = entries.some((entry) => entry.name === '.git');
        if (isRepository) yield folder;
        // A root can itself be a repository, such as a home folder that tracks its dotfiles.
        if (isRepository && depth > 0) continue;
        for (const entry of entries)
          if (entry.isDirectory() && !NEVER_HOLDS_PROJECTS.test(entry.name)) next.push(join(folder, entry.name));
      }
    }
    level = next;
  }
}
