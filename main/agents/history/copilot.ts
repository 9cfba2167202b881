import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, ProblemError } from '../../../shared/problem.ts';
import { mapInBatches } from '../../common/batches.ts';
import { kindOfPath } from '../../common/paths.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { PROGRAM, spawnCopilot } from '../copilot/client.ts';
import { locateCli } from '../locate.ts';
import { known, maybeText, text } from '../schemas.ts';
import { readCopilot } from './copilot-read.ts';
import type { History, OutsideSession } from './history.ts';
import { fileLines } from './json-lines.ts';
import { folderMatcher, isoTime, newestFirst, titleOf } from './listing.ts';
import { isHeldInCopilot } from './running.ts';

const listed = z.object({
  sessionId: text,
  startTime: isoTime,
  modifiedTime: isoTime,
  name: maybeText,
  summary: maybeText,
  context: z.object({ cwd: text, branch: maybeText }),
});

async function list(environment: AgentEnvironment, folder: string): Promise<OutsideSession[]> {
  const { env, log } = environment;
  const states = join(env.COPILOT_HOME || join(homeOf(env), '.copilot'), 'session-state');
  if ((await kindOfPath(states)) !== 'folder') return [];
  const isHere = await folderMatcher(folder);
  async function describe(found: z.infer<typeof listed>): Promise<Omit<OutsideSession, 'running'>[]> {
    const { sessionId: id, context, startTime: startedAt = 0, modifiedTime: updatedAt = startedAt } = found;
    // Copilot names a session after its first prompt.
    const title = titleOf(found.name || found.summary || '');
    const file = join(states, id, 'events.jsonl');
    if (!title || !(await isHere(context.cwd)) || (await kindOfPath(file)) !== 'file') return [];
    return [{ id, title, folder: context.cwd, startedAt, updatedAt, branch: context.branch ?? undefined, file }];
  }

  // Not in the repository, whose own settings could start programs.
  const { copilot, client } = await spawnCopilot(await locateCli(PROGRAM, environment), homeOf(env), log);
  async function ask(): Promise<OutsideSession[]> {
    await client.start();
    // Copilot's own filter compares the folder's text, and would miss a link to it.
    const all = known(listed).parse((await client.rpc.sessions.list({ source: 'local' })).sessions);
    const sessions = (await mapInBatches(all, describe)).flat();
    const { inUse } = await client.rpc.sessions.checkInUse({ sessionIds: sessions.map(({ id }) => id) });
    // Copilot also counts a process that was killed, until its parent has collected it.
    const isRunning = async (id: string): Promise<boolean> => inUse.includes(id) && isHeldInCopilot(join(states, id));
    return newestFirst(await mapInBatches(sessions, async (each) => ({ ...each, running: await isRunning(each.id) })));
  }
  return copilot.useOnce(ask).catch((error) => {
    if (error instanceof ProblemError) throw error;
    throw new ProblemError({
      message: 'Copilot could not list its saved sessions.',
      hint: 'Check that `copilot --resume` works in a terminal, then try again.',
      detail: messageOf(error),
    });
  });
}

export const copilotHistory: History = {
  list,
  // The SDK would parse an event whole, however large, and does not say what it skips.
  read: (_, { file, folder, startedAt }) => readCopilot(fileLines(file), folder, startedAt),
  // Copilot reports each request's own use, so there are no totals to carry over.
};
