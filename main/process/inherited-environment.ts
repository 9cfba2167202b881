// Undoes what Electron, `npm start` and an AppImage add to the environment that the app starts in.
import type { Environment } from './run-program.ts';
import { pathFolders, withChanges, without, withPath } from './variables.ts';

const ELECTRON_VARIABLE =
  /^(ELECTRON_|ORIGINAL_XDG_CURRENT_DESKTOP$|CHROME_DESKTOP$|GATEHOUSE_(TEST_|HOME$|FOLDER_ENVIRONMENT$)|FC_FONTATIONS$|NO_AT_BRIDGE$|GDK_BACKEND$)/;
/** nvm refuses to load under these. */
const NPM_RUN_VARIABLE = /^(npm_|INIT_CWD$|NODE$|COLOR$)/;
const NPM_RUN_FOLDER = /[/\\](node_modules[/\\]\.bin|node-gyp-bin)$/;
/** zsh takes `ARGV0` for the name of each program that it starts. */
const APPIMAGE_VARIABLE = /^(APPIMAGE(_\w+)?|APPDIR|ARGV0|OWD)$/;

/** Its start script puts the image's own folders into search paths, where they would shadow the system's libraries. */
function withoutAppImage(env: Environment, image: string): Environment {
  const isImages = (entry: string): boolean => `${entry}/`.startsWith(`${image}/`);
  const entries = Object.entries(without(env, APPIMAGE_VARIABLE)).flatMap(([name, value]) => {
    const list = value.split(':');
    if (!list.some(isImages)) return [[name, value] as const];
    const kept = list.filter((entry) => entry !== '' && entry !== './share/' && !isImages(entry));
    return kept.length > 0 ? [[name, kept.join(':')] as const] : [];
  });
  return Object.fromEntries(entries);
}

export function inheritedByUser(inherited: NodeJS.ProcessEnv, platform: NodeJS.Platform): Environment {
  let env = withChanges({}, inherited, platform);
  if (env.ORIGINAL_XDG_CURRENT_DESKTOP) env.XDG_CURRENT_DESKTOP = env.ORIGINAL_XDG_CURRENT_DESKTOP;
  if (env.npm_lifecycle_event) {
    const folders = pathFolders(env, platform).filter((folder) => !NPM_RUN_FOLDER.test(folder));
    env = withPath(without(env, NPM_RUN_VARIABLE), folders, platform);
  }
  if (platform === 'linux' && env.APPIMAGE && env.APPDIR) env = withoutAppImage(env, env.APPDIR.replace(/\/+$/, ''));
  return without(env, ELECTRON_VARIABLE);
}
