import { app } from 'electron';
import { chmodSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import { dataFolderOf } from '../settings/data-location.ts';

/** Makes the data folder, for its owner alone, and returns its real path. */
export function prepareDataFolder(): string {
  const folder = dataFolderOf(process.env, () => app.getPath('appData'));
  try {
    mkdirSync(join(folder, 'window'), { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  } catch (error) {
    const hint = /ENOSPC|EDQUOT/.test(messageOf(error))
      ? 'Its disk is full. Free some space, then start Gatehouse again.'
      : 'Set `GATEHOUSE_HOME` to a folder that you own.';
    throw new ProblemError({ message: `Gatehouse cannot use ${folder} for its data.`, hint, detail: messageOf(error) });
  }
  // Electron keeps its single-instance lock in userData, so one instance runs for each data folder.
  app.setPath('userData', join(folder, 'window'));
  return realpathSync.native(folder);
}
