// What can be done with a session's record: archive, delete and export.
import { writeFile } from 'node:fs/promises';
import { itemAsText } from '../../shared/transcript-text.ts';
import type { Core } from '../core.ts';

type Parts = Pick<Core, 'supervisor' | 'store' | 'checkpoints' | 'agents'>;

export async function archiveSession({ supervisor }: Parts, id: string, archived: boolean): Promise<void> {
  if (archived) await supervisor.end(id);
  await supervisor.change(id, { archived: archived || undefined, attention: undefined, cutOff: undefined });
}

/** The audit log and the usage totals stay. */
export async function deleteSession({ supervisor, store, checkpoints }: Parts, id: string): Promise<void> {
  await supervisor.forget(id);
  await checkpoints.forget(id);
  // A little at a time, so that other sessions' decisions get their turn.
  for (let left = true; left;) left = await store.tables.items.removeSome(id);
  await store.commit((tx) => {
    tx.sessions.remove(id);
    tx.continuations.sweep();
  });
}

export async function exportSession({ supervisor, agents }: Parts, id: string, file: string): Promise<void> {
  const { title = 'Session', folder, agentId, createdAt } = supervisor.session(id);
  const agent = agents.all().find((each) => each.id === agentId)?.name ?? agentId;
  async function* text(): AsyncGenerator<string> {
    yield `# ${title}\n\n${agent} in \`${folder}\`, ${new Date(createdAt).toISOString()}`;
    for (let from = 0, page; (page = await supervisor.items(id, from)).length > 0; from += page.length)
      for (const item of page) yield itemAsText(item.clipped ? await supervisor.wholeItem(id, item.seq) : item);
    yield '\n';
  }
  await writeFile(file, text());
}
