// Turns `Read` and `Edit` deny rules into the paths that exist now, so that they hold against scripts too.
import { basename, dirname, join } from 'node:path';
import { isWithin, realPathOrSelf } from '../common/paths.ts';
import { accessAt, type Boundary, exists } from './boundary.ts';
import { FolderIndex } from './folder-index.ts';
import { isDependencyFolder } from './protected-paths.ts';

/** Each path is a mount, and a command's start slows with their number. */
const MOST_PATHS = 300;

/** The deny rules of one kind. The same object is given for as long as the rules stay the same. */
export interface PathRules {
  /** Paths that are denied with all that is in them. */
  whole: string[];
  /** Folders in which `matches` has to be asked about each entry. */
  searched: string[];
  matches(path: string): boolean;
}

export interface DenyRules {
  read: PathRules;
  write: PathRules;
}

export interface DeniedPaths {
  unreadable: string[];
  readOnly: string[];
  /** Folders that cannot be renamed, since that would take a denied path out of its rule. */
  pinned: string[];
}

const outermost = (paths: string[]): string[] => {
  const all = new Set(paths);
  const covered = (path: string): boolean =>
    dirname(path) !== path && (all.has(dirname(path)) || covered(dirname(path)));
  return [...all].filter((path) => !covered(path));
};

/** Past the limit, the deepest paths give way to their folders. That denies more, and never less. */
function withinLimit(paths: string[]): string[] {
  const depthOf = (path: string): number => path.split('/').length;
  let kept = outermost(paths);
  while (kept.length > MOST_PATHS) {
    const deepest = kept.reduce((most, path) => Math.max(most, depthOf(path)), 0);
    kept = outermost(kept.map((path) => (depthOf(path) === deepest ? dirname(path) : path)));
  }
  return kept;
}

function foldersAbove(path: string, boundary: Boundary): string[] {
  const parent = dirname(path);
  const movable = parent !== path && accessAt(boundary, dirname(parent)) === 'write';
  return movable && parent !== dirname(parent) ? [parent, ...foldersAbove(parent, boundary)] : [];
}

export class DeniedPathFinder {
  readonly #indexes = new WeakMap<PathRules, FolderIndex<string>>();

  async find({ read, write }: DenyRules, boundary: Boundary): Promise<DeniedPaths> {
    const unreadable = (await this.#existing(read)).filter((path) => accessAt(boundary, path) !== 'none');
    const holdsWritable = (path: string): string[] =>
      accessAt(boundary, path) === 'write'
        ? [path]
        : boundary.regions
            .filter((each) => each.access === 'write' && isWithin(path, each.path))
            .map((each) => each.path);
    const readOnly = (await this.#existing(write)).flatMap(holdsWritable);
    // A rule such as `.env` matches the file wherever it is moved.
    const anchored = (rules: PathRules) => (path: string) => !rules.matches(join(boundary.folder, 'a', basename(path)));
    const movable = [
      ...withinLimit(unreadable).filter(anchored(read)),
      ...withinLimit(readOnly).filter(anchored(write)),
    ];
    return {
      unreadable: withinLimit(unreadable),
      readOnly: withinLimit(readOnly),
      pinned: [...new Set(movable.flatMap((path) => foldersAbove(path, boundary)))],
    };
  }

  async #existing(rules: PathRules): Promise<string[]> {
    const index = this.#indexes.get(rules) ?? indexFor(rules);
    this.#indexes.set(rules, index);
    const found = await index.scan(rules.searched.map(realPathOrSelf));
    return [...rules.whole, ...found].map(realPathOrSelf).filter(exists);
  }
}

function indexFor(rules: PathRules): FolderIndex<string> {
  return new FolderIndex((folder, entries) => {
    const denied = new Set(entries.filter(({ name }) => rules.matches(join(folder, name))));
    const enter = entries.filter(
      (entry) => entry.isDirectory() && !denied.has(entry) && entry.name !== '.git' && !isDependencyFolder(entry.name),
    );
    return { enter: enter.map(({ name }) => name), found: [...denied].map(({ name }) => join(folder, name)) };
  });
}
