import { z } from 'zod';
import { NO_USAGE, type Usage } from '../../shared/session.ts';
import type { AgentEvent } from './adapter.ts';

const saved = z.object({
  sessionId: z.string().optional(),
  totals: z.object({ inputTokens: z.number(), outputTokens: z.number(), costUsd: z.number() }),
});

/** The use between two readings of running totals. A total that fell was reset, and counts from zero. */
export function usageSince(before: Usage, now: Usage): Usage {
  const rise = (key: keyof Usage): number => (now[key] >= before[key] ? now[key] - before[key] : now[key]);
  return { inputTokens: rise('inputTokens'), outputTokens: rise('outputTokens'), costUsd: rise('costUsd') };
}

/** What a resume needs: the agent's id for the conversation, and the running totals that carry over into it. */
export class ResumeState {
  readonly #emit: (event: AgentEvent) => void;
  #saved: z.infer<typeof saved>;

  constructor(resumeToken: string | undefined, emit: (event: AgentEvent) => void) {
    this.#saved = resumeToken ? saved.parse(JSON.parse(resumeToken)) : { totals: NO_USAGE };
    this.#emit = emit;
  }

  get sessionId(): string | undefined {
    return this.#saved.sessionId;
  }

  setSessionId(sessionId: string): void {
    if (sessionId !== this.sessionId) this.#save({ sessionId });
  }

  reportTotals(totals: Usage): void {
    this.#emit({ type: 'usage', usage: usageSince(this.#saved.totals, totals) });
    this.#save({ totals });
  }

  restartTotals(): void {
    this.#save({ totals: NO_USAGE });
  }

  /** The agent cannot resume, and the conversation goes on as a new one. */
  lost(agentName: string, detail?: string): void {
    this.#save({ sessionId: undefined, totals: NO_USAGE });
    const message = `${agentName} could not take up the earlier conversation, so it starts without its memory.`;
    const hint = "To give it this transcript, choose Continue with… in the session's menu.";
    this.#emit({ type: 'notice', level: 'warning', problem: { message, hint, detail } });
  }

  #save(change: Partial<z.infer<typeof saved>>): void {
    this.#saved = { ...this.#saved, ...change };
    this.#emit({ type: 'resume-token', token: JSON.stringify(this.#saved) });
  }
}
