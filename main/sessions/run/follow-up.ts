import type { Refusal, Verdict } from '../../agents/adapter.ts';

const MOST_AUTOMATIC_IN_A_ROW = 3;

/** Where a denial ends the agent's turn, its reason has to follow as a prompt. */
export class FollowUp {
  #refusals: Refusal[] = [];
  #automaticInARow = 0;

  note(verdict: Verdict): void {
    if (!verdict.allow && (verdict.kind === 'explained' || verdict.kind === 'automatic')) this.#refusals.push(verdict);
  }

  personSpoke(): void {
    this.#automaticInARow = 0;
  }

  /** At the end of a turn: the prompt to send, if any, or `exhausted` when the agent keeps running into denials. */
  take(): { prompt: string } | 'exhausted' | undefined {
    const refusals = this.#refusals.splice(0);
    const automatic = refusals.length > 0 && refusals.every(({ kind }) => kind === 'automatic');
    this.#automaticInARow = automatic ? this.#automaticInARow + 1 : 0;
    if (this.#automaticInARow > MOST_AUTOMATIC_IN_A_ROW) return 'exhausted';
    const reasons = [...new Set(refusals.map(({ reason }) => reason))];
    return reasons.length > 0
      ? { prompt: `${reasons.join('\n')}\nCarry on without the call that was denied.` }
      : undefined;
  }
}
