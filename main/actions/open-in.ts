import { join } from 'node:path';
import type { Input } from '../../shared/contract.ts';
import { ProblemError } from '../../shared/problem.ts';
import { isWithin } from '../common/paths.ts';
import type { Core } from '../core.ts';
import { locateGit } from '../repos/git-location.ts';
import { openIn } from '../repos/open-in.ts';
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

export async function openSettingsFile({ settings }: Core, desktop: Desktop): Promise<void> {
  await settings.ensureExists();
  const { file } = settings.state;
  const detail = await desktop.openPath(file);
  if (detail) throw new ProblemError({ message: 'No editor opened.', hint: `Open \`${file}\` yourself.`, detail });
}
