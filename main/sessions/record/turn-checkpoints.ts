import { messageOf } from '../../../shared/problem.ts';
import { firstLine } from '../../../shared/text.ts';
import type { Checkpoints } from '../../repos/checkpoints/checkpoints.ts';
import type { RecordedSession } from './recorded-session.ts';

const LABEL_LENGTH = 80;

/** Takes a checkpoint before and after each turn. A message in mid-turn joins that turn. A failure stops no turn. */
export class TurnCheckpoints {
  readonly #checkpoints: Checkpoints;
  readonly #record: RecordedSession;
  #open = false;
  #prompt = '';

  constructor(checkpoints: Checkpoints, record: RecordedSession) {
    this.#checkpoints = checkpoints;
    this.#record = record;
    checkpoints.warm(record.session);
  }

  get isOpen(): boolean {
    return this.#open;
  }

  async begin(prompt: string, promptItem?: number): Promise<void> {
    if (this.#open) return;
    this.#open = true;
    this.#prompt = prompt;
    const { session, timeline } = this.#record;
    await this.#checkpoints
      .beginTurn(session, firstLine(prompt, LABEL_LENGTH), timeline.work, promptItem)
      .catch((error) =>
        timeline.notice('warning', {
          message: 'No checkpoint was taken, so this turn cannot be undone.',
          detail: messageOf(error),
        }),
      );
  }

  /** Changes the session's folder. An open turn ends in the old checkout, and goes on as a new one in the next. */
  async moveTo(folder: string): Promise<void> {
    const { session, journal, timeline } = this.#record;
    // These take their places in the session's queue at once, so that a turn which ends meanwhile comes after them.
    const left = this.#checkpoints.leave(session, folder);
    journal.patch({ folder });
    const label = firstLine(this.#prompt, LABEL_LENGTH);
    const resumed = this.#open && this.#checkpoints.resumeTurn(this.#record.session, label, timeline.work);
    await Promise.all([left, resumed]).catch((error) =>
      timeline.notice('warning', {
        message: 'No checkpoint was taken in the new folder, so the rest of this turn cannot be undone.',
        detail: messageOf(error),
      }),
    );
  }

  async end(): Promise<void> {
    if (!this.#open) return;
    this.#open = false;
    // Without its end, a turn is compared with the start of the next.
    await this.#checkpoints.endTurn(this.#record.session, this.#record.lastTurn?.seq).catch(() => undefined);
  }
}
