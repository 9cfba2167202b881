import { messageOf } from '../../../shared/problem.ts';
import { firstLine } from '../../../shared/text.ts';
import type { Checkpoints } from '../../repos/checkpoints.ts';
import type { Journal } from './journal.ts';
import type { Recorder } from './recorded-session.ts';

const LABEL_LENGTH = 80;

/** Brackets a session's turns with checkpoints. A message in mid-turn joins that turn. Nothing here stops a turn. */
export class TurnCheckpoints {
  readonly #checkpoints: Checkpoints;
  readonly #journal: Journal;
  readonly #recorder: Recorder;
  #open = false;

  constructor(checkpoints: Checkpoints, journal: Journal, recorder: Recorder) {
    this.#checkpoints = checkpoints;
    this.#journal = journal;
    this.#recorder = recorder;
    checkpoints.warm(journal.session);
  }

  async begin(prompt: string): Promise<void> {
    if (this.#open) return;
    this.#open = true;
    await this.#checkpoints.beginTurn(this.#journal.session, firstLine(prompt, LABEL_LENGTH)).catch((error) =>
      this.#recorder.timeline.notice('warning', {
        message: 'No checkpoint was taken, so this turn cannot be undone.',
        detail: messageOf(error),
      }),
    );
  }

  async end(): Promise<void> {
    if (!this.#open) return;
    this.#open = false;
    // Without its end, a turn is compared with the start of the next.
    await this.#checkpoints.endTurn(this.#journal.session, this.#recorder.lastTurn?.seq).catch(() => undefined);
  }
}
