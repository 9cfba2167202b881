import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Input } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import { isWithin } from '../common/paths.ts';
import type { Core } from '../core.ts';
import { locateGit } from '../repos/git-location.ts';
import { openIn, opensByType } from '../repos/open-in.ts';
import type { Desktop } from './desktop.ts';
import { requireKnownFolder } from './known-folder.ts';

/** Opens one of the user's folders, or a file of its checkout, in their editor, terminal or file manager. */
export async function openFolderIn(
  core: Core,
  desktop: Desktop,
  { opener, folder, file = '' }: Input<'openIn'>,
): Promise<void> {
  await requireKnownFolder(core, folder);
  const top = (file && locateGit(folder)?.top) || folder;
  const path = join(top, file);
  if (!isWithin(top, path)) throw new ProblemError({ message: `${file} is outside ${top}.` });
  if (opener !== 'files')
    return openIn(opener, core.settings.values[opener], folder, path, await core.environment.get());
  // Opening a file, or on macOS a folder that is named like an app, would run it.
  if (file || process.platform === 'darwin') return desktop.showInFileManager(path);
  const detail = await desktop.openPath(path);
  if (detail)
    throw new ProblemError({ message: 'No file manager opened.', hint: `The folder is \`${path}\`.`, detail });
}

/** The path is an agent's, so it is followed through its links and never handed to a program that might run it. */
export async function openLinkedFile(
  core: Core,
  desktop: Desktop,
  { folder, path, line }: Input<'openLinkedFile'>,
): Promise<void> {
  const top = await realpath(await requireKnownFolder(core, folder));
  const named = resolve(folder, path);
  const outside = new ProblemError({ message: `${path} is outside the working folder, so it was not opened.` });
  if (!isWithin(folder, named) && !isWithin(top, named)) throw outside;
  const file = await realpath(named).catch(() => {
    throw new ProblemError({
      message: `There is no ${path} in the working folder.`,
      hint: 'It may have been moved, or named only in part.',
    });
  });
  if (!isWithin(top, file)) throw outside;
  const { editor } = core.settings.values;
  if (editor && opensByType(editor)) return desktop.showInFileManager(file);
  await openIn('editor', editor, folder, file, await core.environment.get(), line);
}

export async function openSettingsFile({ settings }: Core, desktop: Desktop): Promise<void> {
  await settings.ensureExists();
  const { file } = settings.state;
  const detail = await desktop.openPath(file);
  if (detail) throw new ProblemError({ message: 'No editor opened.', hint: `Open \`${file}\` yourself.`, detail });
}
