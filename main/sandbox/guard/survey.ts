// Lists everything in the writable folders through which a command could get code run outside.
import { type Dirent, lstatSync, readlinkSync, type Stats } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { isWithin } from '../../common/paths.ts';
import { accessAt, type Boundary } from '../boundary.ts';
import { FolderIndex, type Selection } from '../folder-index.ts';
import { GIT_CONTROL_NAMES, isDependencyFolder, isProtectedName } from '../protected-paths.ts';

/** A `pointer` is a `.git` file or a `commondir`: it sends git to another folder's config. */
export type Kind = 'settings' | 'config' | 'hooks' | 'pointer';

export interface Entry {
  path: string;
  kind: Kind;
  stats: Stats;
  parentInode: number;
  /** Where it leads, if it is a link. */
  link?: string;
}

export interface Findings {
  entries: Entry[];
  gitFolders: Set<string>;
}

interface Found {
  path: string;
  kind: Kind | 'git-folder' | 'dependencies';
}

/** These hold many files, and git never looks for a config in them. */
const GIT_STORES = new Set(['objects', 'refs', 'logs', 'lfs', 'rr-cache', 'annex']);

/** Only some entries of these folders are settings, but a link in their place decides what those are. */
const HOLD_SETTINGS = new Set(['.github', '.config', 'mise']);

const kindInGitFolder = (name: string): Kind =>
  name === 'hooks' ? 'hooks' : name === 'commondir' ? 'pointer' : 'config';

export const isInDependency = (path: string): boolean => path.split(sep).some(isDependencyFolder);

function select(folder: string, entries: Dirent[]): Selection<Found> {
  const has = (wanted: string): boolean => entries.some(({ name }) => name.toLowerCase() === wanted);
  // Git takes any folder of this shape for a repository, whatever its name.
  const isGit = basename(folder) === '.git' || (has('head') && (has('refs') || has('commondir')));
  const inGit = folder.split(sep).includes('.git');
  const inDependency = isInDependency(folder);
  const kindOf = (entry: Dirent): Found['kind'] | undefined => {
    const name = entry.name.toLowerCase();
    if (isGit && GIT_CONTROL_NAMES.includes(name)) return kindInGitFolder(name);
    if (name === '.git' && !entry.isDirectory()) return 'pointer';
    if (!inDependency && entry.isDirectory() && isDependencyFolder(entry.name)) return 'dependencies';
    const isSettings = isProtectedName(name, basename(folder)) || (HOLD_SETTINGS.has(name) && entry.isSymbolicLink());
    return isSettings && !inDependency ? 'settings' : undefined;
  };
  const selection: Selection<Found> = { enter: [], found: isGit ? [{ path: folder, kind: 'git-folder' }] : [] };
  for (const entry of entries) {
    const kind = kindOf(entry);
    if (kind) selection.found.push({ path: join(folder, entry.name), kind });
    else if (entry.isDirectory() && !(isGit && inGit && GIT_STORES.has(entry.name))) selection.enter.push(entry.name);
  }
  return selection;
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The first link on the way to a path, since whoever replaces that decides what the path means. */
function firstLinkOrSelf(path: string): string {
  const parts = path.split(sep).map((_, index, names) => names.slice(0, index + 1).join(sep));
  return parts.find((part) => part && statsOf(part)?.isSymbolicLink()) ?? path;
}

export function entryAt(path: string, kind: Kind): Entry | undefined {
  try {
    const stats = lstatSync(path);
    const link = stats.isSymbolicLink() ? readlinkSync(path) : undefined;
    return { path, kind, stats, link, parentInode: lstatSync(dirname(path)).ino };
  } catch {
    return undefined;
  }
}

export class Survey {
  readonly #index = new FolderIndex(select);
  readonly #dependencyIndex = new FolderIndex(select);
  #inDependencies?: Found[];

  /** Installed packages hold most of a project's folders. Unless `thorough`, they are taken to be as they last were. */
  async take(boundary: Boundary, thorough: boolean): Promise<Findings> {
    const { regions, scratch, caches, git } = boundary;
    const roots = regions.filter(({ path, access }) => access === 'write' && path !== scratch && path !== caches);
    const own = await this.#index.scan(roots.map(({ path }) => path));
    const dependencies = own.filter(({ kind }) => kind === 'dependencies').map(({ path }) => path);
    if (thorough || !this.#inDependencies) this.#inDependencies = await this.#dependencyIndex.scan(dependencies);
    const found = [...own, ...this.#inDependencies];
    const kinds = new Map(
      found.flatMap(({ path, kind }) =>
        kind === 'git-folder' || kind === 'dependencies' ? [] : [[path, kind] as const],
      ),
    );
    const add = (named: string): void => {
      const path = firstLinkOrSelf(named);
      if (![...kinds.keys()].some((known) => isWithin(known, path))) kinds.set(path, 'settings');
    };
    git?.trusted.forEach(add);
    const entries: Entry[] = [];
    // The loop also reaches the targets of links, which it adds as it goes.
    for (const [path, kind] of kinds) {
      const entry = accessAt(boundary, path) === 'write' ? entryAt(path, kind) : undefined;
      if (entry) entries.push(entry);
      const target = entry?.link && resolve(dirname(path), entry.link);
      if (target && kind !== 'pointer' && !isWithin(target, path)) add(target);
    }
    const gitFolders = new Set(found.filter(({ kind }) => kind === 'git-folder').map(({ path }) => path));
    return { entries, gitFolders };
  }
}
