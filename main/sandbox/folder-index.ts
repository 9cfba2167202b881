// Finds entries anywhere under a folder, before and after every command. Only folders that changed are read again.
import { chmodSync, type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** A change within one tick of the file system's clock leaves the time as it was. Some tick only every two seconds. */
const COARSEST_TICK_MS = 2000;
const LONGEST_TURN_MS = 10;

export interface Selection<T> {
  /** The names of the folders to look into. */
  enter: string[];
  found: T[];
}

interface Listing<T> {
  /** Unlike the time of modification, the time of the last change cannot be set back. */
  changedAt: number;
  settled: boolean;
  inode: number;
  enter: string[];
  found: T[];
}

function folderStats(path: string): Stats | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? stats : undefined;
  } catch {
    return undefined;
  }
}

function entriesOf(path: string, { mode }: Stats): Dirent[] {
  try {
    // Programs can pass through a folder that cannot be listed, so it could hide something.
    if ((mode & 0o500) === 0o100) chmodSync(path, mode | 0o400);
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}

export class FolderIndex<T> {
  readonly #select: (folder: string, entries: Dirent[]) => Selection<T>;
  #listings = new Map<string, Listing<T>>();

  constructor(select: (folder: string, entries: Dirent[]) => Selection<T>) {
    this.#select = select;
  }

  /** Links are not followed. The calls are synchronous, which is several times faster, with pauses for other work. */
  async scan(roots: string[]): Promise<T[]> {
    const listings = new Map<string, Listing<T>>();
    const found: T[] = [];
    const folders = [...roots];
    let turnStarted = performance.now();
    for (let path = folders.pop(); path !== undefined; path = folders.pop()) {
      const listing = listings.has(path) ? undefined : this.#listing(path);
      if (!listing) continue;
      listings.set(path, listing);
      for (const each of listing.found) found.push(each);
      for (const name of listing.enter) folders.push(path === '/' ? `/${name}` : `${path}/${name}`);
      if (performance.now() - turnStarted > LONGEST_TURN_MS) {
        await nextTurn();
        turnStarted = performance.now();
      }
    }
    this.#listings = listings;
    return found;
  }

  #listing(path: string): Listing<T> | undefined {
    const stats = folderStats(path);
    if (!stats) return undefined;
    const known = this.#listings.get(path);
    if (known?.settled && known.changedAt === stats.ctimeMs && known.inode === stats.ino) return known;
    const settled = Date.now() - stats.ctimeMs > COARSEST_TICK_MS;
    return { changedAt: stats.ctimeMs, settled, inode: stats.ino, ...this.#select(path, entriesOf(path, stats)) };
  }
}
