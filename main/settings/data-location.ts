import { join, resolve } from 'node:path';
import { expandHome } from '../common/paths.ts';
import { homeOf } from '../process/user-environment.ts';

/** What Electron calls `appData`. The command line runs without Electron. */
export function usualAppData(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  if (platform === 'darwin') return join(homeOf(env), 'Library', 'Application Support');
  if (platform === 'win32') return env.APPDATA ?? join(homeOf(env), 'AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || join(homeOf(env), '.config');
}

export function dataFolderOf(env: NodeJS.ProcessEnv, appData: () => string): string {
  const chosen = env.GATEHOUSE_HOME?.trim();
  return chosen ? resolve(expandHome(chosen, homeOf(env))) : join(appData(), 'Gatehouse');
}
