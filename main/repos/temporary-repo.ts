import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Git } from './git.ts';

/** Makes a repository with one commit in the temporary folder, and a bare remote beside it. Returns its real path. */
export async function createTemporaryRepo(
  git: Git,
  name: string,
  remote: string,
  files: Record<string, string>,
): Promise<string> {
  const folder = join(await realpath(await mkdtemp(join(tmpdir(), 'gatehouse-'))), name);
  await mkdir(folder);
  for (const [file, text] of Object.entries(files)) await writeFile(join(folder, file), text);
  await git.run(folder, ['init', '--quiet', '--initial-branch=main', '--template=']);
  await git.run(folder, ['init', '--quiet', '--bare', '--template=', `${folder}.git`]);
  await git.run(folder, ['remote', 'add', remote, `${folder}.git`]);
  // The person may have no name in git yet, or sign with a key that the sandbox hides.
  const config = { 'user.name': 'Gatehouse', 'user.email': 'demo@localhost', 'commit.gpgSign': 'false' };
  for (const entry of Object.entries(config)) await git.run(folder, ['config', ...entry]);
  await git.run(folder, ['add', '--all', '--force']);
  await git.run(folder, ['commit', '--quiet', '--message', 'Start']);
  return folder;
}
