/** Runs tasks one at a time, in the order given. */
export class Serial {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => undefined);
    return result;
  }

  /** Resolves once every task so far has ended, whether or not it failed. */
  async settled(): Promise<void> {
    await this.#last;
  }
}
