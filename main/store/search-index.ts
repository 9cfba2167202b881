import type { SearchPage } from '../../shared/search.ts';
import { type Clock, Coalescer } from '../common/clock.ts';
import { Serial } from '../common/serial.ts';
import type { Store } from './store.ts';

const BEHIND_MS = 3000;

/** Keeps the full-text index up with the transcripts, outside the commits that agents wait for. */
export class SearchIndex {
  readonly #store: Store;
  readonly #soon: Coalescer;
  readonly #serial = new Serial();
  readonly #onCommit = (): void => this.#soon.request();

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#soon = new Coalescer(clock, BEHIND_MS, () => void this.catchUp());
    store.events.on('commit', this.#onCommit);
  }

  /** Never rejects: on a full disk, what is indexed can still be searched. */
  catchUp(): Promise<void> {
    const indexAll = async (): Promise<void> => {
      for (let done = false; !done;) done = await this.#store.tables.search.index();
    };
    return this.#serial.run(indexAll).catch(() => undefined);
  }

  async search(term: string, before?: number): Promise<SearchPage> {
    await this.catchUp();
    return this.#store.reader.search.page(term, before);
  }

  close(): void {
    this.#store.events.off('commit', this.#onCommit);
    this.#soon.cancel();
  }
}
