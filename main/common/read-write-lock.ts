/** Shared tasks run side by side. An exclusive one waits for them, and holds up those that come after it. */
export class ReadWriteLock {
  readonly #shared = new Set<Promise<unknown>>();
  #exclusive: Promise<unknown> = Promise.resolve();

  shared<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#exclusive.then(task).finally(() => this.#shared.delete(result));
    this.#shared.add(result);
    return result;
  }

  exclusive<T>(task: () => Promise<T>): Promise<T> {
    const result = Promise.allSettled([this.#exclusive, ...this.#shared]).then(task);
    this.#exclusive = result.catch(() => undefined);
    return result;
  }
}
