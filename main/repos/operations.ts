import { randomUUID } from 'node:crypto';
import { messageOf, type Problem, ProblemError, problemOf } from '../../shared/problem.ts';
import { ProcessTree } from '../process/process-tree.ts';
import type { Environment } from '../process/run-program.ts';
import type { Store } from '../store/store.ts';

/** Long enough for git to remove its locks, and for a hook to tidy up. */
const END_GRACE_MS = 2000;

/**
 * `amend` replaces the stored intent. `mark` belongs in the environment of the programs that it starts, so that they can be
 * ended if the app is not there to wait for them. If it throws, it must have cleaned up after itself.
 */
type Work<Intent, Result> = (amend: (intent: Intent) => Promise<void>, mark: Environment) => Promise<Result>;

const markOf = (id: string): string => `GATEHOUSE_OPERATION_${id.replaceAll('-', '')}`;
const endProcesses = (id: string): Promise<number> => new ProcessTree(markOf(id)).end(END_GRACE_MS);

/** A kind of operation on the person's files that must not be left half done. */
export interface OperationKind<Intent> {
  /** It is stored, so it never changes. */
  name: string;
  /** Names one for a person who waits for it, as in "the merge of fix into main". */
  describe?(intent: Intent): string;
  /** Finishes or takes back one that the last run began, and says what became of it. It must be safe to repeat. */
  recover(intent: Intent): Promise<Problem | undefined>;
}

/** What went wrong while the app was quitting, kept until there is a window to show it. */
const UNSEEN: OperationKind<Problem> = { name: 'unseen problem', recover: (problem) => Promise.resolve(problem) };

/** Stores an operation's intent before it begins, so that a quit can wait for it and the next start can recover it. */
export class Operations {
  readonly #store: Store;
  readonly #report: (problem: Problem) => void;
  readonly #running = new Map<string, { description: string; result: Promise<unknown> }>();
  #recovered: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(store: Store, report: (problem: Problem) => void) {
    this.#store = store;
    this.#report = report;
  }

  run<Intent, Result>(kind: OperationKind<Intent>, intent: Intent, work: Work<Intent, Result>): Promise<Result> {
    if (this.#closed)
      return Promise.reject(
        new ProblemError({ message: 'Gatehouse is quitting.', hint: 'Try again after the next start.' }),
      );
    const id = randomUUID();
    const result = this.#run(id, kind, intent, work).finally(() => this.#running.delete(id));
    this.#running.set(id, { description: kind.describe?.(intent) ?? 'a change to your files', result });
    return result;
  }

  /** What a quit would wait for. */
  running(): string[] {
    return [...this.#running.values()].map(({ description }) => description);
  }

  /** Ends the programs of the running operations, which then fail and clean up. */
  async interrupt(): Promise<void> {
    await Promise.all([...this.#running.keys()].map(endProcesses));
  }

  /** For what an operation fell short of. If the app is quitting, the person is told at the next start. */
  async keepIfQuitting(problems: Problem[]): Promise<void> {
    for (const problem of this.#closed ? problems : []) {
      const kept = { ...problem, message: `While Gatehouse was quitting: ${problem.message}` };
      await this.#store.tables.intents.put(randomUUID(), UNSEEN.name, kept).catch(() => undefined);
    }
  }

  /** Starts once `ready` has resolved, which is when the last run's processes have ended. New operations wait for it. */
  recover(kinds: OperationKind<never>[], ready: () => Promise<unknown>): void {
    this.#recovered = this.#recover([UNSEEN, ...kinds], ready).catch((error) => this.#reportFailure(error));
  }

  async recovered(): Promise<void> {
    await this.#recovered;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#recovered, ...[...this.#running.values()].map(({ result }) => result)]);
  }

  async #run<Intent, Result>(
    id: string,
    { name }: OperationKind<Intent>,
    intent: Intent,
    work: Work<Intent, Result>,
  ): Promise<Result> {
    await this.#recovered;
    const store = (details: Intent): Promise<void> => this.#store.tables.intents.put(id, name, details);
    await store(intent);
    try {
      return await work(store, { [markOf(id)]: '1' });
    } catch (error) {
      await this.keepIfQuitting([problemOf(error)]);
      throw error;
    } finally {
      // If this fails, the next start finds the operation finished.
      await this.#store.tables.intents.remove(id).catch(() => undefined);
    }
  }

  async #recover(kinds: OperationKind<never>[], ready: () => Promise<unknown>): Promise<void> {
    for (const kind of kinds) {
      for (const { id, details } of await this.#store.tables.intents.of(kind.name)) {
        await Promise.all([ready(), endProcesses(id)]);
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
