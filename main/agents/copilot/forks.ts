import type { CopilotClient, CopilotSession, SessionConfig, SessionEvent } from '@github/copilot-sdk';

/** True for an event that a conversation can be cut after: a stored message or result of the main agent's. */
export const isCutPoint = ({ type, agentId }: SessionEvent): boolean =>
  !agentId &&
  ['user.message', 'assistant.message', 'tool.execution_complete', 'session.compaction_complete'].includes(type);

/** Opens a copy of a session, without the turns that follow the event `at`. */
export async function forkSession(
  client: CopilotClient,
  config: SessionConfig,
  sessionId: string,
  at: string | undefined,
): Promise<CopilotSession> {
  // Copilot forks before an event, and only an open session lists its events. So the copy is cut once it is open.
  const copy = await client.resumeSession((await client.rpc.sessions.fork({ sessionId })).sessionId, config);
  if (!at) return copy;
  try {
    const events = await copy.getEvents();
    const place = events.findIndex(({ id }) => id === at);
    if (place < 0) throw new Error(`The session has no event ${at}.`);
    const next = events.slice(place + 1).find(isCutPoint);
    if (next) await copy.rpc.history.truncate({ eventId: next.id });
    return copy;
  } catch (error) {
    await client.deleteSession(copy.sessionId);
    throw error;
  }
}
