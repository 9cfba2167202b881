import { problemOf } from '../../../shared/problem.ts';
import type { TurnItem } from '../../../shared/transcript.ts';
import type { Prompt } from '../../agents/adapter.ts';
import type { Store } from '../../store/store.ts';
import type { RecordedSession } from '../record/recorded-session.ts';
import { MessageQueue } from './message-queue.ts';

interface Agent {
  /** True when it is idle, and nothing else is about to be sent to it. */
  isFree(): boolean;
  send(text: string, options: Pick<Prompt, 'images'> & { keepsDraft: true; onAccepted(): void }): Promise<void>;
}

/** Sends a running session's queued messages, one for each turn. */
export class QueueSender {
  readonly #record: RecordedSession;
  readonly #agent: Agent;
  readonly #queue: MessageQueue;
  #promptsTaken = 0;

  constructor(record: RecordedSession, store: Store, agent: Agent) {
    this.#record = record;
    this.#agent = agent;
    const { journal } = record;
    this.#queue = new MessageQueue(
      {
        session: () => journal.session,
        change(change) {
          journal.patch(change);
          return journal.commit();
        },
      },
      store,
    );
  }

  /** For a message that cannot go before the turn has ended. */
  async add(text: string): Promise<void> {
    await this.#queue.add({ text });
    this.sendNext();
  }

  /** What was queued counted on the turn being completed. */
  turnEnded(outcome: TurnItem['outcome']): void {
    const { journal, session, promptsTaken } = this.#record;
    // A turn that the agent began by itself is no sign that the person wants to go on.
    if (outcome === 'completed' && promptsTaken === this.#promptsTaken) return;
    this.#promptsTaken = promptsTaken;
    journal.patch({ queuePaused: (outcome !== 'completed' && session.queue && true) || undefined });
  }

  sendNext(): void {
    const id = this.#queue.next;
    if (!id || !this.#agent.isFree()) return;
    this.send(id, () => this.#queue.next === id && this.#agent.isFree()).catch((error) => {
      // It may have been withdrawn meanwhile.
      if (this.#queue.next !== id) return;
      this.#record.journal.patch({ queuePaused: true });
      this.#record.timeline.notice('warning', problemOf(error));
    });
  }

  /** `isDue` is asked once the message has been read. */
  async send(id: string, isDue = (): boolean => true): Promise<void> {
    const { text, images } = await this.#queue.read(id);
    const onAccepted = (): void => this.#queue.take(id, this.#record.journal);
    if (isDue()) await this.#agent.send(text, { images, keepsDraft: true, onAccepted });
  }
}
