import { chmod, mkdir, open, rename, rm, stat, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Cancel, Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { backupsOf, sizeOf, SMALL_DATABASE_BYTES } from './recovery.ts';
import type { Store } from './store.ts';

const LOOK_EVERY_MS = 10 * 60_000;
const EVERY_MS = 6 * 3_600_000;

/** Keeps the two latest copies of the database. A small one is copied every ten minutes and on quitting. */
export class Backups {
  readonly #store: Store;
  readonly #file: string;
  readonly #clock: Clock;
  readonly #log: Log;
  #cancel?: Cancel;
  #running?: Promise<void>;
  #writesCopied = 0;

  constructor(store: Store, file: string, clock: Clock, log: Log) {
    this.#store = store;
    this.#file = file;
    this.#clock = clock;
    this.#log = log;
  }

  start(): void {
    this.#cancel = this.#clock.after(LOOK_EVERY_MS, () => {
      this.start();
      void stat(backupsOf(this.#file)[0])
        .then(
          ({ mtimeMs }) => mtimeMs,
          () => 0,
        )
        .then((last) => (this.#isSmall() || this.#clock.now() - last > EVERY_MS ? this.run() : undefined));
    });
  }

  async close(): Promise<void> {
    this.#cancel?.();
    if (this.#cancel && this.#isSmall()) await this.run();
    this.#cancel = undefined;
  }

  run(): Promise<void> {
    return (this.#running ??= this.#copy()
      .catch((error) => this.#log.warn('No backup was made', error))
      .finally(() => (this.#running = undefined)));
  }

  #isSmall(): boolean {
    return (sizeOf(this.#file) ?? 0) < SMALL_DATABASE_BYTES;
  }

  async #copy(): Promise<void> {
    const { commits } = this.#store;
    if (commits === this.#writesCopied) return;
    const [latest, previous] = backupsOf(this.#file);
    const partial = `${latest}.part`;
    await mkdir(dirname(latest), { recursive: true, mode: 0o700 });
    await rm(partial, { force: true });
    const { bavail, bsize } = await statfs(dirname(latest));
    if (bavail * bsize < 3 * (sizeOf(this.#file) ?? 0)) throw new Error('It would take most of the free space.');
    await this.#store.reader.maintenance.copyTo(partial);
    await chmod(partial, 0o600);
    const handle = await open(partial, 'r+');
    await handle.sync().finally(() => handle.close());
    await rename(latest, previous).catch(() => undefined);
    await rename(partial, latest);
    this.#writesCopied = commits;
  }
}
