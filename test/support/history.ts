// Stored history without an agent.
import { toStored } from '../../main/sessions/record/items.ts';
import { NO_USAGE } from '../../shared/session.ts';

export const storedSession = (id: string, more = {}) => ({
  ...{ id, repoPath: '/code/shop', folder: '/code/shop', agentId: 'demo', mode: 'ask', state: 'stopped' },
  ...{ title: id, createdAt: 1, updatedAt: 1, usage: NO_USAGE, ...more },
});

export const replyItem = (seq: number, text: string) => ({
  kind: 'reply',
  seq,
  at: 1000 + seq,
  text,
  streaming: false,
});

/** Adds replies to the end of a session, in one transaction. */
export async function storeReplies(store, sessionId: string, texts: string[]) {
  const from = await store.tables.items.count(sessionId);
  await store.commit((tx) => {
    tx.sessions.put(storedSession(sessionId));
    texts.forEach((text, index) => tx.items.put(sessionId, toStored(replyItem(from + index, text))));
  });
}

/** Adds a failed command to the end of a session. */
export async function storeOutput(store, sessionId: string, output: string) {
  const seq = await store.tables.items.count(sessionId);
  const call = { id: 'build', tool: 'Bash', action: { kind: 'shell', command: 'make' } };
  const item = { kind: 'tool', seq, at: 1000 + seq, call, status: 'failed', output };
  await store.commit((tx) => tx.items.put(sessionId, toStored(item)));
}
