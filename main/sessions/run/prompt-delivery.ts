import { randomUUID } from 'node:crypto';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import type { Prompt } from '../../agents/adapter.ts';
import { Serial } from '../../common/serial.ts';
import type { RecordedSession } from '../record/recorded-session.ts';
import type { TurnCheckpoints } from '../record/turn-checkpoints.ts';
import type { AgentRun } from './agent-run.ts';
import type { Planner } from './planner.ts';
import { isSlashCommand } from './recap.ts';

export interface SendOptions extends Pick<Prompt, 'images' | 'literal'> {
  automatic?: boolean;
  keepsDraft?: boolean;
  /** The agent gets it after the message, and the transcript does not. */
  unrecorded?: string;
  /** Called as the message enters the transcript. If it throws, nothing is sent. */
  onAccepted?: () => void;
}

/** Takes prompts to the disk, and holds them there until the lifecycle says that the agent can have them. */
export class PromptDelivery {
  readonly #record: RecordedSession;
  readonly #checkpoints: TurnCheckpoints;
  readonly #preparing = new Serial();
  readonly #held: Prompt[] = [];

  constructor(record: RecordedSession, checkpoints: TurnCheckpoints) {
    this.#record = record;
    this.#checkpoints = checkpoints;
  }

  get holdsAny(): boolean {
    return this.#held.length > 0;
  }

  /** Resolves once the prompt, and the checkpoint before it, are on disk. */
  async store(
    text: string,
    { automatic, images, literal = automatic, keepsDraft = automatic, unrecorded }: SendOptions,
  ): Promise<void> {
    const { journal, timeline, session } = this.#record;
    // A slash command counts only at the very start of a message, so the note waits for the next one.
    const note = isSlashCommand(text) ? undefined : session.pendingNote;
    const prompt = { id: randomUUID(), text: [note, text, unrecorded].filter(Boolean).join('\n\n'), images, literal };
    const seq = this.#record.addPrompt(prompt.id, { text, automatic, images: images?.length });
    const stored = journal.commit(keepsDraft ? undefined : (tx) => tx.drafts.put(session.id, ''));
    try {
      await Promise.all([stored, this.#preparing.run(() => this.#prepareFor(text, seq))]);
    } catch (error) {
      timeline.settlePrompt(prompt.id, 'unsent');
      throw new ProblemError({
        message: 'Your message could not be saved, so it was not sent.',
        hint: 'Check that the disk has room, then send it again.',
        detail: messageOf(error),
      });
    }
    if (note) journal.patch({ pendingNote: undefined });
    this.#held.push(prompt);
  }

  deliver(run: AgentRun, planner: Planner | undefined): void {
    const record = this.#record;
    const prompts = this.#held.splice(0).map((held) => run.recap.addTo(planner?.addTo(held) ?? held));
    record.beginTurn();
    for (const { id } of prompts) record.timeline.markPromptSent(id);
    run.tell((connection) => {
      connection.setPlanning?.(!!record.session.planning);
      for (const prompt of prompts) connection.send(prompt);
    });
  }

  async settled(): Promise<void> {
    await this.#preparing.settled();
  }

  async #prepareFor(text: string, seq: number): Promise<void> {
    await this.#checkpoints.begin(text, seq);
    const command = /^\s*\/(compact|clear)\b/.exec(text)?.[1];
    if (command) await this.#record.continuations.write(command === 'clear' ? 'clear' : 'compact');
  }
}
