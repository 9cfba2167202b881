// What a session's record holds once its agent has been made to forget. The transcript itself keeps everything.
import { randomUUID } from 'node:crypto';
import type { SlashCommand } from '../../../shared/agent.ts';
import type { Memory } from '../../store/tables/history.ts';
import type { RecordedSession } from './recorded-session.ts';

export const CLEAR: SlashCommand = { name: 'clear', description: 'Start afresh, with no memory of this conversation' };
const FILES_MAY_DIFFER =
  '[Gatehouse: files may have changed since you last saw them. Read a file again before you rely on it.]';

/** For `/clear`, whatever follows it. Nothing for any other message. */
export const textAfterClear = (text: string): string | undefined => /^\s*\/clear(?=\s|$)(.*)/is.exec(text)?.[1]?.trim();

export function recordClear(record: RecordedSession): void {
  const { journal, timeline, session } = record;
  const id = randomUUID();
  timeline.addPrompt(id, { text: `/${CLEAR.name}` });
  timeline.settlePrompt(id, 'taken');
  record.noteCleared();
  journal.patch({ pendingNote: undefined, limit: undefined });
  journal.saveSoon((tx) => tx.sessions.setResumeToken(session.id, undefined));
  void record.continuations.write('clear');
}

/** `recentMessages` are the person's last ones before `seq`. */
export function recordRewind(record: RecordedSession, seq: number, memory: Memory, recentMessages: string[]): void {
  const { journal, timeline, session } = record;
  record.recentMessages = recentMessages;
  journal.patch({
    rewound: [...(session.rewound ?? []), { from: seq, to: journal.itemCount }],
    recap: memory.recap,
    // The note about an undo would quote the very message that is to be forgotten.
    pendingNote: memory.recap && FILES_MAY_DIFFER,
    queuePaused: session.queue && true,
    context: undefined,
    lastSaid: undefined,
    todos: undefined,
    inTerminalSince: undefined,
    limit: undefined,
  });
  timeline.notice('info', { message: 'The conversation was rewound. The agent has forgotten the faded part above.' });
  journal.saveSoon((tx) => tx.sessions.setResumeToken(session.id, memory.resumeToken));
}
