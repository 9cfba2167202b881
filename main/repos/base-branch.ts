import type { Git } from './git.ts';

export interface Base {
  name: string;
  /** Its local and its remote-tracking ref, as far as they exist. */
  refs: string[];
}

/** The branch that a folder's work is meant for: the `recorded` one, or else the repository's default. */
export async function baseOf(git: Git, folder: string, recorded?: string): Promise<Base | undefined> {
  const format = '--format=%(refname) %(symref)';
  const [listing, branch] = await Promise.all([
    git.names(folder, ['for-each-ref', format, 'refs/heads', 'refs/remotes'], '\n'),
    git.branch(folder),
  ]);
  const targets = new Map(listing.map((line) => line.split(' ') as [string, string]));
  const remotes = ['upstream', 'origin'];
  const defaults = remotes.map((remote) => targets.get(`refs/remotes/${remote}/HEAD`)?.split('/').slice(3).join('/'));
  for (const name of [recorded, ...defaults, 'main', 'master', 'trunk', 'develop']) {
    if (!name) continue;
    const local = name === branch ? [] : [`refs/heads/${name}`];
    const refs = [...local, ...remotes.map((remote) => `refs/remotes/${remote}/${name}`)].filter((ref) =>
      targets.has(ref),
    );
    if (refs.length > 0 || name === branch) return { name, refs };
  }
  return undefined;
}

/** The latest commit that HEAD shares with the base. What came with a merge of the base lies before it. */
export function forkPoint(git: Git, folder: string, { refs }: Base): Promise<string | undefined> {
  return refs.length > 0 ? git.value(folder, ['merge-base', 'HEAD', ...refs]) : Promise.resolve(undefined);
}
