import { chmod, mkdir, open, rename, rm, stat, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, type Problem } from '../../shared/problem.ts';
import type { Cancel, Clock } from '../common/clock.ts';
import type { Log } from '../common/log.ts';
import { backupsOf, isMarkedDamaged, isSmall, SIDE_FILES, sizeOf } from './files.ts';
import type { Store } from './store.ts';

const LOOK_EVERY_MS = 10 * 60_000;
const EVERY_MS = 6 * 3_600_000;

interface Dependencies {
  store: Store;
  file: string;
  clock: Clock;
  log: Log;
  report: (problem: Problem) => void;
}

async function removeDatabase(file: string): Promise<void> {
  for (const suffix of ['', ...SIDE_FILES]) await rm(file + suffix, { force: true });
}

/** Keeps the two latest copies of the database. A small one is copied every ten minutes and on quitting. */
export class Backups {
  readonly #deps: Dependencies;
  #cancel?: Cancel;
  #running?: Promise<void>;
  #copiedVersion?: number;
  #failing = false;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  start(): void {
    this.#cancel = this.#deps.clock.after(LOOK_EVERY_MS, () => {
      this.start();
      void this.#isDue().then((due) => (due && this.#cancel ? this.run() : undefined));
    });
  }

  async close(): Promise<void> {
    const started = this.#cancel !== undefined;
    this.#cancel?.();
    this.#cancel = undefined;
    // A copy that is under way lacks whatever was written after it began.
    await this.#running;
    if (started && isSmall(this.#deps.file)) await this.run();
  }

  /** Never rejects. Of several failures in a row, the person hears of the first. */
  run(): Promise<void> {
    const { log, report, file } = this.#deps;
    return (this.#running ??= this.#copy()
      .then(() => void (this.#failing = false))
      .catch((error) => {
        log.warn('No backup was made', error);
        const hint = `Earlier backups are kept. Check that the disk that holds \`${dirname(file)}\` has room.`;
        if (!this.#failing) report({ message: 'The database could not be backed up.', hint, detail: messageOf(error) });
        this.#failing = true;
      })
      .finally(() => (this.#running = undefined)));
  }

  async #isDue(): Promise<boolean> {
    const { file, clock } = this.#deps;
    const latest = await stat(backupsOf(file)[0]).catch(() => undefined);
    // A backup from the future means that the clock was set back.
    return !latest || isSmall(file) || Math.abs(clock.now() - latest.mtimeMs) > EVERY_MS;
  }

  async #copy(): Promise<void> {
    const { store, file } = this.#deps;
    await store.settled();
    const version = await store.reader.maintenance.dataVersion();
    if (version === this.#copiedVersion || isMarkedDamaged(file)) return;
    const [latest] = backupsOf(file);
    const partial = `${latest}.part`;
    await mkdir(dirname(latest), { recursive: true, mode: 0o700 });
    await removeDatabase(partial);
    const { bavail, bsize } = await statfs(dirname(latest));
    if (bavail * bsize < 3 * sizeOf(file)) throw new Error('A backup would take most of the free space.');
    try {
      await store.reader.maintenance.copyTo(partial);
      await chmod(partial, 0o600);
      const handle = await open(partial, 'r+');
      await handle.sync().finally(() => handle.close());
      await this.#rotate(partial);
    } finally {
      await removeDatabase(partial);
    }
    this.#copiedVersion = version;
  }

  /** A sound backup gives way only to a sound one that knows at least as much. */
  async #rotate(copy: string): Promise<void> {
    const { store, file } = this.#deps;
    const [latest, previous] = backupsOf(file);
    const [made, newer, older] = await Promise.all([
      store.reader.maintenance.examine(copy, isSmall(copy)),
      store.reader.maintenance.examine(latest, isSmall(latest)),
      store.reader.maintenance.examine(previous, false),
    ]);
    if (made.state !== 'sound') throw new Error(`The copy came out ${made.state}.`);
    if (made.history < Math.max(newer.history, older.history))
      throw new Error('The database holds less than its backup does. Restart Gatehouse.');
    if (newer.state === 'sound') await rename(latest, previous);
    await rename(copy, latest);
  }
}
