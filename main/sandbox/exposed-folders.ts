import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import type { Clock } from '../common/clock.ts';
import { isWithin } from '../common/paths.ts';
import { exists } from './boundary.ts';

/** When each folder's last sandbox closed. `null` while one is open. */
const stored = z.record(z.string(), z.number().nullable());

const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

/** Remembers where contained commands have been able to write, since a folder's environment can run any file there. */
export class ExposedFolders {
  readonly #file: string;
  readonly #clock: Clock;
  readonly #open = new Set<string[]>();
  readonly #startedAt: number;
  #closedAt?: Map<string, number>;

  constructor(file: string, clock: Clock) {
    this.#file = file;
    this.#clock = clock;
    this.#startedAt = clock.now();
  }

  /** It is on disk before this returns. The result is for when the sandbox has closed. */
  open(folders: string[]): () => void {
    const own = [...folders];
    this.#open.add(own);
    const close = (): void => {
      if (!this.#open.delete(own)) return;
      for (const folder of own) this.#closed().set(folder, this.#clock.now());
      try {
        this.#save();
      } catch {
        // The file still says that it is open, which the next start takes for the worst.
      }
    };
    try {
      this.#save();
    } catch (error) {
      close();
      throw error;
    }
    return close;
  }

  /** The last time at which a contained command could write in this folder: `Infinity` if one can now, 0 if never. */
  until(folder: string): number {
    if ([...this.#open].flat().some((each) => overlap(each, folder))) return Infinity;
    return Math.max(0, ...[...this.#closed()].filter(([each]) => overlap(each, folder)).map(([, at]) => at));
  }

  #closed(): Map<string, number> {
    return (this.#closedAt ??= new Map(
      Object.entries(this.#read()).map(([path, at]) => [path, at ?? this.#startedAt]),
    ));
  }

  #read(): z.infer<typeof stored> {
    try {
      return stored.parse(JSON.parse(readFileSync(this.#file, 'utf8')));
    } catch {
      // A damaged list could have named any folder.
      return exists(this.#file) ? { '/': null } : {};
    }
  }

  #save(): void {
    const closed = [...this.#closed()].filter(([folder]) => exists(folder));
    const open = [...this.#open].flat().map((folder) => [folder, null] as const);
    writeFileSync(`${this.#file}.new`, JSON.stringify(Object.fromEntries([...closed, ...open])), { mode: 0o600 });
    renameSync(`${this.#file}.new`, this.#file);
  }
}
