import { type ForkPoint, rewoundBefore } from '../../../shared/conversation.ts';
import { MAX_TITLE_CHARS } from '../../../shared/limits.ts';
import { type Problem, ProblemError } from '../../../shared/problem.ts';
import type { Session } from '../../../shared/session.ts';
import { head } from '../../../shared/text.ts';
import type { Item } from '../../../shared/transcript.ts';
import type { Store, Write } from '../../store/store.ts';
import { closeItem, toStored } from '../record/items.ts';

export interface ForkSessions {
  session(id: string): Session;
  wholeItem(id: string, seq: number): Promise<Item>;
}

/** The past that a new session starts with. */
export interface Inheritance {
  fields: Partial<Session>;
  /** Stores its transcript and its resume token, in the transaction that stores the session. */
  write: Write;
  notice: Problem;
}

export async function requireTurnEnd(sessions: ForkSessions, { sessionId, seq }: ForkPoint): Promise<void> {
  if ((await sessions.wholeItem(sessionId, seq)).kind !== 'turn')
    throw new ProblemError({ message: 'A session can be forked only at the end of a turn.', hint: 'Choose one.' });
}

function noteFor(original: Session, { folder }: Session): string {
  const moved = `You now work in ${JSON.stringify(folder)}, and must leave ${JSON.stringify(original.folder)} alone.`;
  const where = folder === original.folder ? 'Files may have changed since.' : moved;
  // The CLI would read any file that follows an @.
  return `[Gatehouse: the user has forked this conversation. ${where} Read a file again before you rely on it.]`.replaceAll(
    '@',
    '\\u0040',
  );
}

export async function forkOf(
  sessions: ForkSessions,
  store: Store,
  point: ForkPoint,
  fork: Session,
): Promise<Inheritance> {
  await requireTurnEnd(sessions, point);
  const original = sessions.session(point.sessionId);
  const end = point.seq + 1;
  const rewound = rewoundBefore(original.rewound, point.seq);
  const [{ resumeToken, recap }, unfinished] = await Promise.all([
    store.reader.history.memoryBefore(original.id, end, rewound),
    store.tables.items.unfinished(),
  ]);
  const title = original.title ?? 'a session';
  return {
    fields: {
      title: head(`Fork of ${title}`, MAX_TITLE_CHARS),
      rewound: rewound.length > 0 ? rewound : undefined,
      recap,
      pendingNote: recap && noteFor(original, fork),
    },
    write(tx) {
      tx.history.copy(original.id, fork.id, end);
      // What still runs in the original does not run here.
      for (const { sessionId, item } of unfinished)
        if (sessionId === original.id && item.seq < end) tx.items.put(fork.id, toStored(closeItem(item)));
      tx.sessions.setResumeToken(fork.id, resumeToken);
    },
    notice: { message: `Forked from “${title}”.`, hint: 'From here on, neither session knows of the other.' },
  };
}
