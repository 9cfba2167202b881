import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { MOST_QUEUED, type QueuedMessage } from '../../../shared/conversation.ts';
import { images, text } from '../../../shared/inputs.ts';
import { ProblemError } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import { head } from '../../../shared/text.ts';
import type { Prompt } from '../../agents/adapter.ts';
import type { Store } from '../../store/store.ts';
import type { Journal } from '../record/journal.ts';

const PREVIEW_CHARS = 300;
const storedMessage = z.object({ text, images: images.optional() });

type Message = Pick<Prompt, 'text' | 'images'>;

/** A session, whether it runs or not. `change` takes effect at once, and resolves when it is on disk. */
export interface QueueOwner {
  session(): Session;
  change(change: Partial<Session>): Promise<void>;
}

const entryOf = (id: string, message: Message): QueuedMessage => ({
  id,
  preview: head(message.text.trim(), PREVIEW_CHARS),
  images: message.images?.length,
});

/** The messages that wait for a turn's end. The session lists them, and each is stored apart before it is listed. */
export class MessageQueue {
  readonly #owner: QueueOwner;
  readonly #store: Store;

  constructor(owner: QueueOwner, store: Store) {
    this.#owner = owner;
    this.#store = store;
  }

  /** The message whose turn it is, if any may go. */
  get next(): string | undefined {
    const { queue: [first] = [], queuePaused, setUp } = this.#owner.session();
    return queuePaused || setUp || first?.editing ? undefined : first?.id;
  }

  async add(message: Message): Promise<void> {
    if (this.#entries.length >= MOST_QUEUED)
      throw new ProblemError({
        message: `The queue holds at most ${MOST_QUEUED} messages.`,
        hint: 'Withdraw one, or add this to one of them.',
      });
    const id = randomUUID();
    await this.#store.tables.appState.put(`queued:${id}`, message);
    const { queuePaused } = this.#owner.session();
    await this.#owner.change({
      queue: [...this.#entries, entryOf(id, message)],
      queuePaused: this.#entries.length > 0 ? queuePaused : undefined,
    });
  }

  async read(id: string): Promise<Message> {
    const stored = await this.#store.tables.appState.get(`queued:${id}`);
    this.#require(id);
    return storedMessage.parse(stored);
  }

  async beginEdit(id: string): Promise<string> {
    await this.#replace({ ...this.#require(id), editing: true });
    return (await this.read(id)).text;
  }

  async endEdit(id: string, edited?: string): Promise<void> {
    const before = await this.read(id);
    const message = { ...before, text: edited ?? before.text };
    await this.#store.tables.appState.put(`queued:${id}`, message);
    await this.#replace(entryOf(id, message));
  }

  async withdraw(id: string): Promise<void> {
    this.#require(id);
    await this.#owner.change(this.#without(id));
    await this.#store.tables.appState.remove(`queued:${id}`);
  }

  /** Takes a message off the queue, in the transaction that stores it as sent. */
  take(id: string, journal: Journal): void {
    this.#require(id);
    journal.patch(this.#without(id));
    journal.saveSoon((tx) => tx.appState.remove(`queued:${id}`));
  }

  get #entries(): QueuedMessage[] {
    return this.#owner.session().queue ?? [];
  }

  #require(id: string): QueuedMessage {
    const entry = this.#entries.find((each) => each.id === id);
    if (entry) return entry;
    throw new ProblemError({
      message: 'That message has already left the queue.',
      hint: 'If it was sent, you can edit it in the transcript once the turn has ended.',
    });
  }

  #replace(entry: QueuedMessage): Promise<void> {
    return this.#owner.change({ queue: this.#entries.map((each) => (each.id === entry.id ? entry : each)) });
  }

  #without(id: string): Partial<Session> {
    const queue = this.#entries.filter((each) => each.id !== id);
    return queue.length > 0 ? { queue } : { queue: undefined, queuePaused: undefined };
  }
}
