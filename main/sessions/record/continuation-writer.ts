import type { ContinuationItem } from '../../../shared/transcript.ts';
import type { Log } from '../../common/log.ts';
import { Serial } from '../../common/serial.ts';
import type { Store } from '../../store/store.ts';
import type { Journal } from './journal.ts';

/**
 * Saves the transcript as text before the agent loses it to a compaction, a restart or a stop, so that another session
 * can continue from it. Each save is a generation. Stored rows and the relay call these "archives".
 */
export class ContinuationWriter {
  readonly #journal: Journal;
  readonly #store: Store;
  readonly #log: Log;
  readonly #serial = new Serial();

  constructor(journal: Journal, store: Store, log: Log) {
    this.#journal = journal;
    this.#store = store;
    this.#log = log;
  }

  /** Never rejects: whatever is not written now goes into the next generation. */
  write(cause: ContinuationItem['archive']['cause']): Promise<void> {
    // A message that is sent while this waits belongs to the next generation.
    const before = this.#journal.itemCount;
    return this.#serial
      .run(() => this.#write(cause, before))
      .catch((error) => this.#log.error('Could not write a continuation', error));
  }

  async #write(cause: ContinuationItem['archive']['cause'], before: number): Promise<void> {
    const { id } = this.#journal.session;
    if (this.#journal.session.title === undefined) return;
    await this.#journal.commit();
    const draft = await this.#store.reader.continuations.draft(id, before);
    if (!draft) return;
    const { generation, bytes, droppedBytes } = draft;
    if (droppedBytes > 0)
      this.#log.warn(`[${id}] Generation ${generation} of the archive leaves out its oldest ${droppedBytes} bytes.`);
    this.#journal.append<ContinuationItem>({ kind: 'archive', archive: { generation, cause, bytes, droppedBytes } });
    await this.#journal.save((tx) => tx.continuations.put(id, draft));
  }
}
