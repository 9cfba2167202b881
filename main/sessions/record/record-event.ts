import type { AgentEvent } from '../../agents/adapter.ts';
import { sessionIdOf } from '../../agents/resume-state.ts';
import type { RecordedSession } from './recorded-session.ts';
import { shortDescription } from './short-description.ts';
import { todosAfter } from './todos.ts';

/** Writes one of an agent's events into its session's record. */
export function recordEvent(record: RecordedSession, event: AgentEvent): void {
  const { journal, timeline, session } = record;
  if (event.type !== 'activity' && event.type !== 'busy' && event.type !== 'alive')
    journal.patch({ activity: undefined });
  switch (event.type) {
    case 'ready':
      return journal.patch({ billing: event.billing });
    case 'busy':
      return record.beginTurn();
    case 'idle':
      return record.discardTurn();
    case 'resume-token':
      record.noteConversation(sessionIdOf(event.token));
      void journal.save((tx) => tx.sessions.setResumeToken(session.id, event.token));
      return;
    case 'model':
      return journal.patch({ activeModel: event.name });
    case 'activity':
      return journal.patch({ activity: event.text, doing: event.text ?? session.doing });
    case 'planning':
      return journal.patch({ planning: true });
    case 'mark':
      return record.markTurn(event.token);
    case 'prompt-taken':
      if (!timeline.settlePrompt(event.id, 'taken')) return;
      record.promptsTaken++;
      journal.patch({ doing: 'taking up a message' });
      return record.confirmTurn();
    case 'text':
      journal.patch({ doing: event.channel === 'reply' ? 'writing a reply' : 'thinking' });
      record.confirmTurn();
      return timeline.addText(event);
    case 'text-end':
      journal.patch({ lastSaid: timeline.lastSaid ?? session.lastSaid });
      return timeline.endText(event.id);
    case 'tool-start':
      journal.patch({ doing: shortDescription(event.call.action, session.folder) });
      return timeline.startTool(event.call, event.revised);
    case 'tool-background':
      return timeline.moveToBackground(event.id);
    case 'tool-end':
      return timeline.endTool(event);
    case 'background-end':
      return timeline.endBackground(event);
    case 'todos':
    case 'todo': {
      const todos = todosAfter(session.todos, event);
      if (event.callId) timeline.amendCall(event.callId, { todos });
      return journal.patch({ todos: todos.length > 0 ? todos : undefined });
    }
    case 'context':
      return journal.patch({ context: { used: event.used, size: event.size } });
    case 'context-lost':
      if (event.cause === 'clear') record.noteCleared();
      else timeline.notice('info', { message: 'The conversation was compacted.' });
      void record.continuations.write(event.cause);
      return;
    case 'limit':
      return journal.patch({ limit: { resetsAt: event.resetsAt } });
    case 'notice':
      return timeline.notice(event.level, event.problem);
    case 'usage':
      return record.countUsage(event.usage);
    case 'turn-end':
      return record.endTurn(event.outcome);
    default:
      return;
  }
}
