// Files in git LFS are named by their SHA-256, as LFS names them. One that LFS holds already is borrowed from there.
import { createHash } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { kindOfPath } from '../../common/paths.ts';
import type { ObjectStore } from './object-store.ts';

export const LARGE_FOLDER = 'large';

async function sha256(file: Buffer | string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file, { highWaterMark: 2 ** 20 }), hash);
  return hash.digest('hex');
}

export class LargeFiles {
  readonly #store: ObjectStore;
  readonly #lfsFolder: string;
  /** The length of git's own ids, to which ours are cut so that a tree can hold them. */
  readonly #idLength: number;

  constructor(store: ObjectStore, lfsFolder: string, idLength: number) {
    this.#store = store;
    this.#lfsFolder = lfsFolder;
    this.#idLength = idLength;
  }

  /** Returns the file's id. */
  async save(file: Buffer): Promise<string> {
    const id = this.#cut(await sha256(file));
    if (await this.find(id)) return id;
    return this.#store.inScratch(async (scratch) => {
      const copy = join(scratch, 'copy');
      await copyFile(file, copy, constants.COPYFILE_FICLONE);
      await chmod(copy, 0o600);
      // The file may have changed since it was read.
      const copied = this.#cut(await sha256(copy));
      await mkdir(join(this.#store.folder, LARGE_FOLDER), { recursive: true });
      await rename(copy, join(this.#store.folder, LARGE_FOLDER, copied));
      return copied;
    });
  }

  /** An id that finds nothing, and that changes with `facts`. */
  unsaved(facts: string): string {
    return this.#cut(createHash('sha256').update(`unsaved ${facts}`).digest('hex'));
  }

  /** Where the content is, if it was saved and has not been pruned. */
  async find(id: string): Promise<string | undefined> {
    const borrowed = join(this.#lfsFolder, id.slice(0, 2), id.slice(2, 4));
    const name = (await readdir(borrowed).catch(() => [])).find((each) => each.startsWith(id));
    if (name) return join(borrowed, name);
    const own = join(this.#store.folder, LARGE_FOLDER, id);
    return (await kindOfPath(own)) === 'missing' ? undefined : own;
  }

  #cut(digest: string): string {
    return digest.slice(0, this.#idLength);
  }
}
