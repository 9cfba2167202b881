import { ProblemError } from '../../../shared/problem.ts';
import type { Store } from '../../store/store.ts';
import type { Lane } from '../../store/tables/outbox.ts';
import { Refused, Unavailable } from './failures.ts';

/** After this many in a row, the destination is asked whether it takes anything at all. */
const UNQUESTIONED = 2;
/** No more than this many in a row are set aside, whatever it answers. */
export const MOST_REFUSED_IN_A_ROW = 20;

interface Dependencies {
  store: Store;
  ping: () => Promise<void> | undefined;
  /** These lanes have got records back. */
  onPutBack: (lanes: Lane[]) => void;
}

/** Tells a record that a destination refuses from a destination that refuses every record. */
export class Refusals {
  readonly #deps: Dependencies;
  /** What has been set aside since the last delivery. */
  #run: { seq: number; lane: Lane }[] = [];
  #suspect = false;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  delivered(): void {
    this.#run = [];
    this.#suspect = false;
  }

  /** Lets another run of records be set aside. */
  allowMore(): void {
    this.#run = [];
  }

  /** Sets the record aside, or throws if the fault seems to be the destination's. */
  async refused(seq: number, lane: Lane, { problem }: Refused): Promise<void> {
    const { store, onPutBack } = this.#deps;
    const reason = [problem.message, problem.detail].filter(Boolean).join(' ');
    if ((this.#suspect || this.#run.length >= UNQUESTIONED) && (await this.#refusesPing())) {
      this.#suspect = true;
      const blameless = this.#run.splice(0);
      await store.commit((tx) => blameless.forEach((record) => tx.outbox.retryPoisoned(record.seq)));
      onPutBack(blameless.map((record) => record.lane));
      throw new Unavailable({
        message: 'Every request is refused, even one that holds no record.',
        hint: 'Check the address, and any proxy in front of it. Records wait here until it works.',
        detail: reason,
      });
    }
    if (this.#run.length >= MOST_REFUSED_IN_A_ROW)
      throw new ProblemError({
        message: `${MOST_REFUSED_IN_A_ROW} records in a row were refused, so the rest wait here.`,
        hint: `They go once it takes one again. Try now sets aside up to ${MOST_REFUSED_IN_A_ROW} more.`,
        detail: reason,
      });
    this.#run.push({ seq, lane });
    await store.tables.outbox.setPoison(seq, reason);
  }

  async #refusesPing(): Promise<boolean> {
    try {
      await this.#deps.ping();
      return false;
    } catch (error) {
      if (error instanceof Unavailable && error.retryAfterMs !== undefined) throw error;
      return error instanceof Refused;
    }
  }
}
