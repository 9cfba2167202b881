import { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf, type Problem, ProblemError } from '../../shared/problem.ts';
import type { Tables } from './database.ts';
import type { FromWorker, JobResult, Opening, Operation, ToWorker } from './messages.ts';

type Remote<Returns extends 'promise' | 'nothing'> = {
  [Table in keyof Tables]: {
    [Method in keyof Tables[Table]]: Tables[Table][Method] extends (...args: infer Args) => infer Value
      ? (...args: Args) => Returns extends 'promise' ? Promise<Value> : void
      : never;
  };
};

/** Collects writes that must reach the disk together. */
export type Transaction = Remote<'nothing'>;

export type Write = (transaction: Transaction) => void;

interface StoreEvents {
  fault: [fault: 'full' | 'damaged', detail: string];
  /** These lanes of the outbox have new records. */
  records: [lanes: FromWorker['changedLanes']];
  /** A transaction has been asked for. */
  commit: [];
}

function remote<T extends object>(handle: (operation: Operation) => unknown): T {
  const methodsOf = (table: string): object =>
    new Proxy(
      {},
      {
        get:
          (_, method: string) =>
          (...args: unknown[]) =>
            handle({ table, method, args }),
      },
    );
  return new Proxy({} as T, { get: (_, table: string) => methodsOf(table) });
}

/** The database, on its own thread. Calls take effect in the order made, and resolve once on disk. */
export class Store {
  readonly tables = remote<Remote<'promise'>>((operation) => this.#submit([operation]));
  readonly events = new EventEmitter<StoreEvents>();
  readonly file: string;
  readonly #worker: Worker;
  readonly #openReader: () => Store;
  #reader?: Store;
  readonly #ended: Promise<void>;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #nextId = 0;
  #unavailable?: Error;

  constructor(opening: Opening, workerScript: string | URL) {
    this.file = opening.file;
    this.#worker = new Worker(workerScript, { workerData: opening });
    this.#openReader = () => {
      const reader = new Store({ ...opening, readOnly: true }, workerScript);
      reader.events.on('fault', (fault, detail) => this.events.emit('fault', fault, detail));
      return reader;
    };
    this.#worker.on('message', ({ results, changedLanes }: FromWorker) => {
      if (changedLanes.length > 0) this.events.emit('records', changedLanes);
      for (const result of results) this.#settle(result);
    });
    this.#worker.on('error', (error) => (this.#unavailable = new Error(`The database stopped: ${messageOf(error)}`)));
    this.#ended = new Promise((resolve) => {
      this.#worker.once('exit', () => {
        this.#unavailable ??= new Error('The database stopped.');
        for (const job of this.#waiting.values()) job.reject(this.#unavailable);
        resolve();
      });
    });
  }

  /** A connection of its own for queries that may be slow, so that none delays a decision. */
  get reader(): Store['tables'] {
    return (this.#unavailable ? this : (this.#reader ??= this.#openReader())).tables;
  }

  async commit(write: Write): Promise<void> {
    const operations: Operation[] = [];
    write(remote<Transaction>((operation) => operations.push(operation)));
    if (operations.length === 0) return;
    this.events.emit('commit');
    await this.#submit(operations);
  }

  /** Resolves once every earlier call has. Its value says what was lost if the database had to be recovered. */
  async settled(): Promise<Problem | undefined> {
    return (await this.#submit([])) as Problem | undefined;
  }

  async close(): Promise<void> {
    await this.#reader?.close();
    if (!this.#unavailable) this.#worker.postMessage('close' satisfies ToWorker);
    this.#unavailable ??= new Error('The database is closed.');
    await this.#ended;
  }

  #submit(operations: Operation[]): Promise<unknown> {
    if (this.#unavailable) return Promise.reject(this.#unavailable);
    const id = this.#nextId++;
    const job = Promise.withResolvers<unknown>();
    this.#worker.postMessage({ id, operations } satisfies ToWorker);
    this.#waiting.set(id, job);
    return job.promise;
  }

  #settle({ id, result }: JobResult): void {
    const job = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (result.ok) job?.resolve(result.value);
    else job?.reject(new ProblemError(result.problem));
    if (!result.ok && result.fault) this.events.emit('fault', result.fault, result.problem.message);
  }
}
