import { z } from 'zod';
import { NO_USAGE, type Usage } from '../../shared/session.ts';
import type { AgentEvent } from './adapter.ts';

const saved = z.object({
  sessionId: z.string().optional(),
  /** Absent until they have been read, in a conversation that was begun elsewhere. */
  totals: z.object({ inputTokens: z.number(), outputTokens: z.number(), costUsd: z.number() }).optional(),
  /** Set until a copy of that conversation has been made. `at` is the agent's id for the last thing to keep. */
  fork: z.object({ at: z.string().optional() }).optional(),
});
type Saved = z.infer<typeof saved>;

const parsed = (token: string | undefined): Saved => (token ? saved.parse(JSON.parse(token)) : { totals: NO_USAGE });

/** A resume token for a conversation that the CLI knows by this id. With `fork`, it takes up a copy instead. */
export const resumeTokenFor = (sessionId: string, fork?: Saved['fork']): string =>
  JSON.stringify({ sessionId, fork } satisfies Saved);

/** The CLI's id for the conversation that a token goes on with. Nothing for one that has yet to be copied. */
export function sessionIdOf(token: string | undefined): string | undefined {
  const { sessionId, fork } = parsed(token);
  return fork ? undefined : sessionId;
}

/** The same, but also for a conversation that is to be copied whole. */
export function sourceIdOf(token: string | undefined): string | undefined {
  const { sessionId, fork } = parsed(token);
  return fork?.at ? undefined : sessionId;
}

/** The use between two readings of running totals. A total that fell was reset, and counts from zero. */
export function usageSince(before: Usage, now: Usage): Usage {
  const rise = (key: keyof Usage): number => (now[key] >= before[key] ? now[key] - before[key] : now[key]);
  return { inputTokens: rise('inputTokens'), outputTokens: rise('outputTokens'), costUsd: rise('costUsd') };
}

/** What a resume needs: the agent's id for the conversation, and the running totals that carry over into it. */
export class ResumeState {
  readonly #emit: (event: AgentEvent) => void;
  #saved: Saved;

  constructor(resumeToken: string | undefined, emit: (event: AgentEvent) => void) {
    this.#saved = parsed(resumeToken);
    this.#emit = emit;
  }

  get sessionId(): string | undefined {
    return this.#saved.sessionId;
  }

  /** Set while the conversation must be copied, and not resumed. */
  get fork(): Saved['fork'] {
    return this.#saved.fork;
  }

  get knowsTotals(): boolean {
    return this.#saved.totals !== undefined;
  }

  setSessionId(sessionId: string): void {
    if (sessionId !== this.sessionId) this.#save({ sessionId, fork: undefined });
  }

  /** A turn is about to end, and `at` is the agent's id for the last thing in it. */
  mark(at: string | undefined): void {
    if (at && this.sessionId) this.#emit({ type: 'mark', token: resumeTokenFor(this.sessionId, { at }) });
  }

  /** With no earlier reading to compare with, `latest` is all that counts as new. */
  reportTotals(totals: Usage, latest?: Usage): void {
    const usage = this.#saved.totals ? usageSince(this.#saved.totals, totals) : latest;
    if (usage) this.#emit({ type: 'usage', usage });
    this.#save({ totals });
  }

  restartTotals(): void {
    this.#save({ totals: NO_USAGE });
  }

  /** The agent cannot resume, and the conversation goes on as a new one. */
  lost(agentName: string, detail?: string): void {
    const { fork } = this;
    this.#save({ sessionId: undefined, fork: undefined, totals: NO_USAGE });
    if (fork) return this.#emit({ type: 'fork-failed', detail });
    const message = `${agentName} could not take up the earlier conversation, so it starts without its memory.`;
    const hint = "To give it this transcript, choose Continue with… in the session's menu.";
    this.#emit({ type: 'notice', level: 'warning', problem: { message, hint, detail } });
  }

  #save(change: Partial<Saved>): void {
    this.#saved = { ...this.#saved, ...change };
    this.#emit({ type: 'resume-token', token: JSON.stringify(this.#saved) });
  }
}
