import { isDeepStrictEqual } from 'node:util';
import { actionInWords } from '../../../shared/action.ts';
import type { BackgroundTask } from '../../../shared/progress.ts';
import { firstLine, tail } from '../../../shared/text.ts';
import type { AgentEvent } from '../../agents/adapter.ts';
import type { Clock } from '../../common/clock.ts';
import type { Journal } from '../record/journal.ts';

const LABEL_CHARS = 200;
const STEPS_CHARS = 4000;

/** Keeps the session's list of background tasks, and each sub-agent's latest steps, which stand for its output. */
export class BackgroundWork {
  readonly #journal: Journal;
  readonly #clock: Clock;
  readonly #steps = new Map<string, string>();

  constructor(journal: Journal, clock: Clock) {
    this.#journal = journal;
    this.#clock = clock;
  }

  get tasks(): BackgroundTask[] {
    return this.#journal.session.background ?? [];
  }

  follow(event: AgentEvent): void {
    if (event.type === 'background') this.#list(event.tasks);
    if (event.type === 'text' && event.channel === 'reply') this.#addStep(event.subagent, event.delta);
    if (event.type === 'tool-start')
      this.#addStep(event.call.subagent, `\n› ${firstLine(actionInWords(event.call.action), LABEL_CHARS)}\n`);
  }

  stepsOf({ label }: BackgroundTask): string {
    return (
      this.#steps
        .get(label)
        ?.replace(/\n{2,}/g, '\n')
        .trim() ?? ''
    );
  }

  #list(tasks: Omit<BackgroundTask, 'since'>[]): void {
    const before = this.tasks;
    const background = tasks.map(({ id, kind, label }) => ({
      id,
      kind,
      label: firstLine(label, LABEL_CHARS),
      since: before.find((task) => task.id === id)?.since ?? this.#clock.now(),
    }));
    if (isDeepStrictEqual(background, before)) return;
    this.#journal.patch({ background: background.length > 0 ? background : undefined });
    if (background.length === 0) this.#steps.clear();
  }

  #addStep(subagent: string | undefined, text: string): void {
    if (subagent === undefined) return;
    const name = firstLine(subagent, LABEL_CHARS);
    this.#steps.set(name, tail((this.#steps.get(name) ?? '') + text, STEPS_CHARS));
  }
}
