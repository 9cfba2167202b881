import type { Core } from '../core.ts';

export async function archiveSession({ supervisor }: Core, id: string, archived: boolean): Promise<void> {
  if (archived) await supervisor.end(id);
  await supervisor.change(id, { archived: archived || undefined, attention: undefined, cutOff: undefined });
}
