import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Log } from '../../common/log.ts';
import { Serial } from '../../common/serial.ts';
import type { Store } from '../../store/store.ts';
import { compact, sizeOf } from './compaction.ts';
import type { RepositoryStore, RepositoryStores } from './repository-store.ts';

const LEAST_GROWTH = 8 * 2 ** 20;
/** These stay whatever their size, so that the last turns can always be undone. */
const NEWEST_KEPT = 5;

interface Dependencies {
  store: Store;
  stores: RepositoryStores;
  log: Log;
  mostBytes: () => number;
  onChange: (sessionId: string) => void;
}

/** Keeps each repository's checkpoints within their bound. The first release's are stored apart, and never counted. */
export class Retention {
  readonly #deps: Dependencies;
  readonly #serial = new Serial();
  /** Each store's size after it was last compacted. */
  readonly #compacted = new Map<string, number>();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Compacts in the background, once the store has grown enough for that to pay. */
  afterGrowth(repository: RepositoryStore): void {
    const { log, mostBytes } = this.#deps;
    const { key, objects } = repository;
    this.#serial
      .run(async () => {
        const before = this.#compacted.get(key) ?? (await sizeOf(join(objects.folder, 'objects', 'pack')));
        const size = await sizeOf(objects.folder);
        if (size > before + Math.max(LEAST_GROWTH, before / 4) || (size > mostBytes() && size > before))
          await this.#shrink(repository);
      })
      .catch((error) => log.error('Could not compact checkpoints', error));
  }

  /** Removes what deleted checkpoints held in these stores. */
  async afterRemoval(keys: string[]): Promise<void> {
    const { stores } = this.#deps;
    for (const key of keys) {
      const repository = stores.get(key);
      await this.#serial.run(async () => {
        repository.recent = [];
        if (!(await this.#removeIfUnused(repository))) await this.#shrink(repository);
      });
    }
  }

  settled(): Promise<void> {
    return this.#serial.settled();
  }

  #removeIfUnused(repository: RepositoryStore): Promise<boolean> {
    return repository.lock.exclusive(async () => {
      if ((await this.#needed(repository)).length > 0 || repository.users.size > 0) return false;
      this.#deps.stores.close(repository);
      this.#compacted.delete(repository.key);
      await rm(repository.objects.folder, { recursive: true, force: true });
      return true;
    });
  }

  async #needed({ key }: RepositoryStore): Promise<string[]> {
    const kept = await this.#deps.store.tables.checkpoints.inStore(key);
    return kept.flatMap(({ checkpoint: { before, after, byOthers } }) => [before, after ?? [], byOthers ?? []].flat());
  }

  async #shrink(repository: RepositoryStore): Promise<void> {
    const { store, mostBytes, onChange } = this.#deps;
    for (;;) {
      await compact(repository, () => this.#needed(repository));
      const size = await sizeOf(repository.objects.folder);
      this.#compacted.set(repository.key, size);
      if (size <= mostBytes()) return;
      const all = await store.tables.checkpoints.inStore(repository.key);
      const droppable = all.slice(0, -NEWEST_KEPT).filter(({ checkpoint }) => checkpoint.after);
      const oldest = droppable.slice(0, Math.ceil(all.length / 4));
      if (oldest.length === 0) return;
      await store.commit((tx) =>
        oldest.forEach(({ sessionId, checkpoint }) => tx.checkpoints.remove(sessionId, checkpoint.id)),
      );
      repository.recent = [];
      for (const sessionId of new Set(oldest.map((each) => each.sessionId))) onChange(sessionId);
    }
  }
}
