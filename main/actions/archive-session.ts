import type { Core } from '../core.ts';

export async function archiveSession({ supervisor, terminals }: Core, id: string, archived: boolean): Promise<void> {
  if (archived) await Promise.all([supervisor.end(id), terminals.closeSession(id)]);
  await supervisor.change(id, { archived: archived || undefined, attention: undefined, cutOff: undefined });
}
