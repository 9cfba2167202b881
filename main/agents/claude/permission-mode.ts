/** Keeps Claude Code in one of the two modes in which it asks: `default` and `plan`. */
export class PermissionMode {
  readonly #set: (mode: string) => Promise<void>;
  readonly #onPlanning: () => void;
  #planning = false;
  /** Switches of ours that are under way. What Claude Code reports meanwhile may be out of date. */
  #switching = 0;

  /** `set` never rejects. `onPlanning` is called when Claude Code enters plan mode unasked. */
  constructor(set: (mode: string) => Promise<void>, onPlanning: () => void) {
    this.#set = set;
    this.#onPlanning = onPlanning;
  }

  setPlanning(on: boolean): void {
    if (on !== this.#planning) this.#switchTo(on);
  }

  reported(mode: string): void {
    // A hook of the user's can switch the mode. The mode on screen must stay the mode in force.
    if (mode !== 'plan' && mode !== 'default') return this.#switchTo(false);
    if (this.#switching > 0) return;
    if (mode === 'plan' && !this.#planning) this.#onPlanning();
    this.#planning = mode === 'plan';
  }

  #switchTo(planning: boolean): void {
    this.#planning = planning;
    this.#switching++;
    void this.#set(planning ? 'plan' : 'default').then(() => this.#switching--);
  }
}
