import { app } from 'electron';
import { chmodSync, mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, ProblemError } from '../../shared/problem.ts';
import { expandHome } from '../common/paths.ts';
import { homeOf } from '../process/user-environment.ts';

/** Makes the data folder, for its owner alone, and returns its real path. */
export function prepareDataFolder(): string {
  const chosen = process.env.GATEHOUSE_HOME?.trim();
  const folder = chosen ? resolve(expandHome(chosen, homeOf(process.env))) : join(app.getPath('appData'), 'Gatehouse');
  try {
    mkdirSync(join(folder, 'window'), { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  } catch (error) {
    const hint = 'Set `GATEHOUSE_HOME` to a folder that you own.';
    throw new ProblemError({ message: `Gatehouse cannot use ${folder} for its data.`, hint, detail: messageOf(error) });
  }
  // Electron keeps its single-instance lock in userData, so one instance runs for each data folder.
  app.setPath('userData', join(folder, 'window'));
  return realpathSync.native(folder);
}
