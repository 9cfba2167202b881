// A home folder and an environment in which a CLI finds no account, no settings and no network.
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Environment } from '../../process/run-program.ts';
import { homeOf } from '../../process/user-environment.ts';
import type { Recipe } from './recipes.ts';

/** Gatehouse's own variables are how it finds processes that a crash has left. */
const KEPT = /^(PATH|SHELL|LANG|LC_\w+|USER|LOGNAME|NIX_LD\w*|GATEHOUSE_OWNER)$/;

/** A version manager's launcher finds the real program through these, which default to places in the home folder. */
function versionManagers(env: Environment): Environment {
  const home = homeOf(env);
  return {
    VOLTA_HOME: env.VOLTA_HOME ?? join(home, '.volta'),
    ASDF_DATA_DIR: env.ASDF_DATA_DIR ?? join(home, '.asdf'),
    MISE_DATA_DIR: env.MISE_DATA_DIR ?? join(env.XDG_DATA_HOME ?? join(home, '.local', 'share'), 'mise'),
    NODENV_ROOT: env.NODENV_ROOT ?? join(home, '.nodenv'),
  };
}

interface TrialHome {
  home: string;
  temp: string;
  recipe: Recipe;
  modelUrl: string;
  userEnv: Environment;
}

/** Fills the home folder, and returns the environment. */
export async function prepareHome({ home, temp, recipe, modelUrl, userEnv }: TrialHome): Promise<Environment> {
  for (const [name, content] of Object.entries(recipe.files?.(modelUrl) ?? {})) {
    await mkdir(dirname(join(home, name)), { recursive: true });
    await writeFile(join(home, name), content);
  }
  await copyFile(join(homeOf(userEnv), '.tool-versions'), join(home, '.tool-versions')).catch(() => undefined);
  // The scripted model forwards nothing, so as a proxy it is a dead end.
  const proxies = { HTTP_PROXY: modelUrl, HTTPS_PROXY: modelUrl, NO_PROXY: '127.0.0.1,localhost' };
  return {
    ...Object.fromEntries(Object.entries(userEnv).filter(([name]) => KEPT.test(name))),
    ...versionManagers(userEnv),
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toLowerCase(), value])),
    ...recipe.env?.(modelUrl),
    HOME: home,
    TMPDIR: temp,
  };
}
