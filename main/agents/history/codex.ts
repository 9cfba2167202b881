// Codex reads its own files for us: a thread can be in an old format, rewound, or forked from another one's file.
import { join } from 'node:path';
import { z } from 'zod';
import { kindOfPath } from '../../common/paths.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { AgentEnvironment } from '../adapter.ts';
import { maybeText, text } from '../schemas.ts';
import { addCodexItem, typedText } from './codex-items.ts';
import { CodexServer } from './codex-server.ts';
import { Conversation } from './conversation.ts';
import type { Batch, History, OutsideSession } from './history.ts';
import { fileLines } from './json-lines.ts';
import { newestFirst, spellingsOf, titleOf } from './listing.ts';
import { runningInCodex } from './running.ts';

const NOT_INDEXED = {
  message: 'Codex has no history to show for this session, as happens when its file was copied from elsewhere.',
  hint: 'You can still continue it.',
};

const seconds = z.number().transform((time) => time * 1000);
const thread = z.object({
  id: text,
  cwd: text,
  preview: text,
  name: maybeText,
  path: maybeText,
  createdAt: seconds,
  updatedAt: seconds,
  gitInfo: z.object({ branch: maybeText }).nullish(),
});
const turn = z.object({
  id: text,
  status: z.enum(['completed', 'interrupted', 'failed']).catch('interrupted'),
  error: z.object({ message: text }).nullish(),
  startedAt: seconds.nullish(),
  completedAt: seconds.nullish(),
  items: z.array(z.unknown()),
});
const timedItem = z.object({ item: z.unknown(), startedAtMs: z.number().nullish() });

const savedLine = z.object({ type: text, payload: z.unknown() });
const pagedThread = z.object({ thread: z.object({ historyMode: z.literal('paginated') }) });

/** Codex passes over damaged lines without a word. A file that it has compressed is not looked at. */
async function damagedLines(file: string | undefined): Promise<number> {
  if (!file?.endsWith('.jsonl') || (await kindOfPath(file)) !== 'file') return 0;
  let damaged = 0;
  for await (const value of fileLines(file)) if (!savedLine.safeParse(value).success) damaged++;
  return damaged;
}

async function list(environment: AgentEnvironment, folder: string): Promise<OutsideSession[]> {
  const home = environment.env.CODEX_HOME || join(homeOf(environment.env), '.codex');
  if ((await kindOfPath(join(home, 'sessions'))) !== 'folder') return [];
  const [cwd, running] = await Promise.all([spellingsOf(folder), runningInCodex(home, environment)]);
  // Unless told otherwise, Codex leaves out `codex exec` and the sessions of other model providers.
  const filter = { cwd, sourceKinds: ['cli', 'vscode', 'exec', 'appServer'], modelProviders: [] };
  const sessions = new Map<string, OutsideSession>();
  const server = await CodexServer.start(environment);
  try {
    for await (const value of server.all('thread/list', filter)) {
      const found = thread.safeParse(value).data;
      if (!found?.preview) continue;
      sessions.set(found.id, {
        id: found.id,
        title: titleOf(found.name || typedText(found.preview)) || 'Untitled',
        folder: found.cwd,
        startedAt: found.createdAt,
        updatedAt: found.updatedAt,
        branch: found.gitInfo?.branch ?? undefined,
        running: running.has(found.id),
        file: found.path ?? undefined,
      });
    }
  } finally {
    await server.close();
  }
  return newestFirst([...sessions.values()]);
}

async function* read(environment: AgentEnvironment, session: OutsideSession): AsyncGenerator<Batch> {
  const { id: threadId, folder } = session;
  const conversation = new Conversation(session.startedAt);
  conversation.skip(await damagedLines(session.file));
  const server = await CodexServer.start(environment);
  try {
    // A thread in the older format gives its items only with their turn, and without times.
    const paged = pagedThread.safeParse(await server.call('thread/read', { threadId })).success;
    const order = { threadId, sortDirection: 'asc' };
    let turns = 0;
    for await (const value of server.all('thread/turns/list', { ...order, itemsView: paged ? 'notLoaded' : 'full' })) {
      turns++;
      const found = turn.safeParse(value).data;
      if (!found) {
        conversation.skip();
        continue;
      }
      conversation.setTime(found.startedAt);
      const items = paged
        ? server.all('thread/items/list', { ...order, turnId: found.id })
        : found.items.map((item) => ({ item }));
      for await (const each of items) {
        const timed = timedItem.safeParse(each).data;
        conversation.setTime(timed?.startedAtMs);
        addCodexItem(timed?.item, conversation, folder);
        yield* conversation.batches();
      }
      if (found.error && found.status === 'failed') conversation.fail(found.error.message);
      conversation.setTime(found.completedAt);
      conversation.endTurn(found.status);
    }
    if (turns === 0) conversation.notice('warning', NOT_INDEXED);
  } finally {
    await server.close();
  }
  yield* conversation.finish();
}

export const codexHistory: History = {
  list,
  read,
};
