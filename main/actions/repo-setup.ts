import { join } from 'node:path';
import type { Input } from '../../shared/contract.ts';
import { COMMAND_KINDS, type RepoSetup } from '../../shared/task.ts';
import type { Core } from '../core.ts';
import { subfolderOf } from '../sessions/launch/working-folder.ts';
import { keysFor } from '../settings/path-keys.ts';
import { requireKnownFolder } from './known-folder.ts';

export async function repoSetup(core: Core, { repoPath, checkout, subfolder }: Input<'repoSetup'>): Promise<RepoSetup> {
  const { repoCommands, worktrees } = core;
  const top = await requireKnownFolder(core, checkout ?? repoPath);
  // The sub-folder may be half typed, or exist on another branch alone.
  const scope = { repoPath, folder: await subfolderOf(top, subfolder).catch(() => top) };
  const [setup, run] = await Promise.all(COMMAND_KINDS.map((kind) => repoCommands.find(kind, scope)));
  return { commands: { setup: setup?.text ?? '', run: run?.text ?? '' }, copied: await worktrees.copied(repoPath) };
}

export async function changeRepoSetup(
  { repoCommands, settings, home }: Core,
  { repoPath, subfolder = '', commands, copied }: Input<'changeRepoSetup'>,
): Promise<void> {
  for (const kind of COMMAND_KINDS)
    if (commands[kind] !== undefined) await repoCommands.save(join(repoPath, subfolder), kind, commands[kind]);
  if (!copied) return;
  const [key = repoPath] = await keysFor(settings.values.worktreeFiles, repoPath, home);
  await settings.change(['worktreeFiles', key], copied);
}
