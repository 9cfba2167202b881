import { randomUUID } from 'node:crypto';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import type { Store } from '../store/store.ts';

/** A kind of operation on the person's files that must not be left half done. */
export interface OperationKind<Intent> {
  /** It is stored, so it never changes. */
  name: string;
  /** Finishes or takes back one that the last run began, and says what became of it. It must be safe to repeat. */
  recover(intent: Intent): Promise<Problem | undefined>;
}

/** Stores an operation's intent before it begins, so that a quit can wait for it and the next start can recover it. */
export class Operations {
  readonly #store: Store;
  readonly #report: (problem: Problem) => void;
  readonly #running = new Set<Promise<unknown>>();
  #recovered: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(store: Store, report: (problem: Problem) => void) {
    this.#store = store;
    this.#report = report;
  }

  /** `work` is handed a function that replaces the stored intent. If it throws, it must have cleaned up after itself. */
  run<Intent, Result>(
    kind: OperationKind<Intent>,
    intent: Intent,
    work: (amend: (intent: Intent) => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    if (this.#closed)
      return Promise.reject(
        new ProblemError({ message: 'Gatehouse is quitting.', hint: 'Try again after the next start.' }),
      );
    const result = this.#run(kind, intent, work).finally(() => this.#running.delete(result));
    this.#running.add(result);
    return result;
  }

  /** Starts once `ready` has resolved, which is when the last run's processes have ended. New operations wait for it. */
  recover(kinds: OperationKind<never>[], ready: () => Promise<unknown>): void {
    this.#recovered = this.#recover(kinds, ready).catch((error) => this.#reportFailure(error));
  }

  async recovered(): Promise<void> {
    await this.#recovered;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#recovered, ...this.#running]);
  }

  async #run<Intent, Result>(
    { name }: OperationKind<Intent>,
    intent: Intent,
    work: (amend: (intent: Intent) => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    await this.#recovered;
    const id = randomUUID();
    const store = (details: Intent): Promise<void> => this.#store.tables.intents.put(id, name, details);
    await store(intent);
    try {
      return await work(store);
    } finally {
      // If this fails, the next start finds the operation finished.
      await this.#store.tables.intents.remove(id).catch(() => undefined);
    }
  }

  async #recover(kinds: OperationKind<never>[], ready: () => Promise<unknown>): Promise<void> {
    for (const kind of kinds) {
      for (const { id, details } of await this.#store.tables.intents.of(kind.name)) {
        await ready();
        const outcome = await kind.recover(details as never).catch((error) => this.#reportFailure(error));
        if (outcome) this.#report(outcome);
        await this.#store.tables.intents.remove(id);
      }
    }
  }

  #reportFailure(error: unknown): undefined {
    this.#report({
      message: 'Gatehouse ended in the middle of changing a repository, and could not put that right.',
      hint: 'Run `git status` in the repository to see where it stands.',
      detail: messageOf(error),
    });
  }
}
