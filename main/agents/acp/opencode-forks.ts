import { z } from 'zod';
import { text } from '../schemas.ts';
import type { Forks } from './guard.ts';
import type { OpenCodeServer } from './opencode-server.ts';

const messageList = z.array(z.object({ info: z.object({ id: text }) }));
const session = z.object({ id: text, directory: text });

export function openCodeForks(server: OpenCodeServer, folder: string): Forks {
  const pathOf = (sessionId: string): string => `/session/${encodeURIComponent(sessionId)}`;
  const messageIds = async (sessionId: string, query = ''): Promise<string[]> =>
    messageList.parse(await server.request('GET', `${pathOf(sessionId)}/message${query}`)).map(({ info }) => info.id);
  return {
    lastMessage: async (sessionId) => (await messageIds(sessionId, '?limit=1')).at(-1),
    async fork(sessionId, at) {
      const { directory } = session.parse(await server.request('GET', pathOf(sessionId)));
      // A copy would go on working in its original's folder, whatever folder it is resumed in.
      if (directory !== folder) throw new Error(`It cannot move a conversation out of ${directory}.`);
      const ids = at ? await messageIds(sessionId) : [];
      if (at && !ids.includes(at)) throw new Error(`The session has no message ${at}.`);
      // OpenCode is told the first message to leave out.
      const messageID = at && ids[ids.indexOf(at) + 1];
      return session.parse(await server.request('POST', `${pathOf(sessionId)}/fork`, { messageID })).id;
    },
  };
}
