// Small tools for an environment's variables.
import { homedir } from 'node:os';
import type { Environment } from './run-program.ts';

/** What a tool does to an environment. `null` removes a variable. */
export type Changes = Record<string, string | null>;

const delimiterOf = (platform: NodeJS.Platform): string => (platform === 'win32' ? ';' : ':');

export const pathFolders = (env: Environment, platform = process.platform): string[] =>
  (env.PATH ?? '').split(delimiterOf(platform)).filter(Boolean);

export const homeOf = (env: NodeJS.ProcessEnv): string => env.HOME ?? env.USERPROFILE ?? homedir();

export function withPath(env: Environment, folders: string[], platform = process.platform): Environment {
  return { ...env, PATH: [...new Set(folders)].join(delimiterOf(platform)) };
}

export function without(env: Environment, names: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));
}

/** Windows ignores the case of a name, and usually says `Path`. */
export function withChanges(env: Environment, changes: Partial<Changes>, platform = process.platform): Environment {
  const changed = { ...env };
  for (const [given, value] of Object.entries(changes)) {
    const name = platform === 'win32' && /^path$/i.test(given) ? 'PATH' : given;
    if (typeof value === 'string') changed[name] = value;
    else delete changed[name];
  }
  return changed;
}
