import type { Core } from '../core.ts';

/** The audit log and the usage totals stay. */
export async function deleteSession(
  { supervisor, store, checkpoints, sandboxes, terminals }: Core,
  id: string,
): Promise<void> {
  const { pull, queue = [] } = supervisor.session(id);
  await supervisor.forget(id);
  await Promise.all([checkpoints.forget([id]), sandboxes.forget(id), terminals.closeSession(id)]);
  // A little at a time, so that other sessions' decisions get their turn.
  for (let left = true; left;) left = await store.tables.items.removeSome(id);
  await store.commit((tx) => {
    tx.sessions.remove(id);
    tx.appState.remove(`viewed:${id}`);
    for (const message of queue) tx.appState.remove(`queued:${message.id}`);
    if (pull && !supervisor.all().some((other) => other.pull?.url === pull.url)) tx.appState.remove(`pull:${pull.url}`);
    tx.continuations.sweep();
  });
}
