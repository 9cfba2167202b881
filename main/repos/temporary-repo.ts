import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Git } from './git.ts';

/** Makes a repository with one commit in the temporary folder, and returns its real path. */
export async function createTemporaryRepo(git: Git, name: string, files: Record<string, string>): Promise<string> {
  const folder = join(await realpath(await mkdtemp(join(tmpdir(), 'gatehouse-'))), name);
  await mkdir(folder);
  for (const [file, text] of Object.entries(files)) await writeFile(join(folder, file), text);
  await git.run(folder, ['init', '--quiet', '--initial-branch=main', '--template=']);
  await git.run(folder, ['add', '--all', '--force']);
  await git.run(folder, ['-c', 'user.name=Gatehouse', '-c', 'user.email=', 'commit', '--quiet', '--message', 'Start']);
  return folder;
}
