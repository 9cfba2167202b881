import type { conversationCalls } from '../../shared/calls/conversation.ts';
import type { Handlers } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import type { Core } from '../core.ts';
import { rewind } from '../sessions/rewind.ts';
import { forkWorktree } from './fork-worktree.ts';
import { changeEffort, changePlanning } from './session-options.ts';
import { undo } from './undo.ts';

export function conversationActions(core: Core): Pick<Handlers, keyof typeof conversationCalls> {
  const { supervisor, agents } = core;
  function requireSendable(sessionId: string, text = ''): void {
    const refusal = agents.adapter(supervisor.session(sessionId).agentId).refuseMessage?.(text);
    if (refusal) throw new ProblemError(refusal);
  }
  return {
    changePlanning: ({ sessionId, on }) => changePlanning(core, sessionId, on),
    changeEffort: ({ sessionId, effort }) => changeEffort(core, sessionId, effort),

    async queueMessage({ sessionId, ...message }) {
      requireSendable(sessionId, message.text);
      await supervisor.queue(sessionId).add(message);
    },
    editQueued: ({ sessionId, id }) => supervisor.queue(sessionId).beginEdit(id),
    async saveQueued({ sessionId, id, text }) {
      requireSendable(sessionId, text);
      await supervisor.queue(sessionId).endEdit(id, text);
    },
    withdrawQueued: ({ sessionId, id }) => supervisor.queue(sessionId).withdraw(id),
    async sendQueued({ sessionId, id }) {
      const runner = supervisor.runner(sessionId);
      if (!runner) throw new ProblemError({ message: 'This session is not running.', hint: 'Resume it first.' });
      await runner.queue.send(id);
    },

    rewind: ({ sessionId, seq, files }) =>
      rewind(core, sessionId, seq, files && (() => undo(core, { sessionId, ...files }))),
    forkWorktree: (request) => forkWorktree(core, request),
  };
}
