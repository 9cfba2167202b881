import type { Problem } from '../../shared/problem.ts';
import type { Cancel, Clock } from '../common/clock.ts';
import type { Store } from './store.ts';

const RETRY_MS = 2000;

const PROBLEMS: Record<'full' | 'damaged', Problem> = {
  full: {
    message: 'Gatehouse cannot write to its disk, so all work is paused.',
    hint: 'Free some space, and it carries on by itself. Until then no tool call is allowed.',
  },
  damaged: {
    message: 'The database is damaged.',
    hint: 'Restart Gatehouse. It will set the file aside and start from its latest backup.',
  },
};

/** Notices when nothing can be stored, and when it can again. */
export class StoreHealth {
  problem?: Problem;
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #onChange: (problem: Problem | undefined) => void;
  #cancel?: Cancel;
  #closed = false;

  constructor(store: Store, clock: Clock, onChange: (problem: Problem | undefined) => void) {
    this.#store = store;
    this.#clock = clock;
    this.#onChange = onChange;
    store.events.on('fault', (fault, detail) => {
      if (this.problem || this.#closed) return;
      this.#set({ ...PROBLEMS[fault], detail });
      if (fault === 'full') this.#retry();
    });
  }

  close(): void {
    this.#closed = true;
    this.#cancel?.();
  }

  #set(problem: Problem | undefined): void {
    this.problem = problem;
    this.#onChange(problem);
  }

  #retry(): void {
    if (this.#closed) return;
    this.#cancel = this.#clock.after(RETRY_MS, () => {
      this.#store.tables.maintenance.probe().then(
        () => this.#set(undefined),
        () => this.#retry(),
      );
    });
  }
}
