import { EDITED_PLAN } from '../../../shared/conversation.ts';
import type { Session } from '../../../shared/session.ts';
import type { AgentEvent, Prompt, Reply } from '../../agents/adapter.ts';
import { isSlashCommand } from './recap.ts';

const PLAN_FIRST =
  '[Gatehouse: the user wants a plan first. Read whatever you need, but change nothing: edits, and commands that do more than read, are refused. End your turn with the whole plan in Markdown, or with a question if you cannot plan without its answer. The user then accepts, edits or rejects the plan.]';
export const PLANNING_ENDED = '[Gatehouse: the user has switched planning off. You may make changes again.]';
const ACCEPTED = 'The plan is accepted, and you may make changes now. Carry it out.';
const EDITED = 'The user has edited the plan and accepted it, and you may make changes now. Carry out this version:';

/** A reply with no list and no heading that ends in a question is answered in the composer. */
export const isPlan = (reply: string): boolean =>
  reply !== '' && (!/[?？][*_\s]*$/.test(reply.slice(-20)) || /^ *(#+|[-*+]|\d+[.)]) /m.test(reply));

/** What the agent is told of the person's answer. After a bare rejection it waits for their next message. */
function messageAfter(reply: Reply): string | undefined {
  if (!reply.allow) return reply.kind === 'explained' ? `${reply.reason}\nRevise the plan.` : undefined;
  const edited = reply.values[EDITED_PLAN];
  return edited ? `${EDITED}\n\n${String(edited)}` : ACCEPTED;
}

/** Plan mode for an agent that has none: it is asked for a plan, and its last words in the turn are taken for that. */
export class Planner {
  readonly #session: () => Session;
  /** What the agent has said since its last call. */
  #said = '';
  #asking?: AbortController;

  constructor(session: () => Session) {
    this.#session = session;
  }

  addTo(prompt: Prompt): Prompt {
    if (!this.#session().planning || isSlashCommand(prompt.text)) return prompt;
    return { ...prompt, text: `${prompt.text}\n\n${PLAN_FIRST}` };
  }

  follow(event: AgentEvent): void {
    if (event.type === 'prompt-taken') this.#said = '';
    // A to-do list may be brought up to date after the plan has been written.
    if (event.type === 'tool-start' && !event.call.subagent && event.call.action.kind !== 'other') this.#said = '';
    if (!this.#session().planning) return;
    if (event.type === 'text' && event.channel === 'reply' && !event.subagent) this.#said += event.delta;
    if (event.type === 'text-end' && this.#said) this.#said += '\n\n';
  }

  /** The plan of the turn that has just ended, if it has one. */
  take(): string | undefined {
    const said = this.#said.trim();
    this.#said = '';
    return this.#session().planning && isPlan(said) ? said : undefined;
  }

  /** Resolves with what to tell the agent, if anything. */
  async propose(ask: (signal: AbortSignal) => Promise<Reply>): Promise<string | undefined> {
    this.withdraw();
    this.#asking = new AbortController();
    return messageAfter(await ask(this.#asking.signal));
  }

  /** The person has gone on without answering. */
  withdraw(): void {
    this.#asking?.abort();
  }
}
