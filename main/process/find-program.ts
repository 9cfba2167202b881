import which from 'which';
import type { Environment } from './run-program.ts';
import { pathFolders } from './variables.ts';

/** Finds a program as a terminal would. Links are not followed, since launchers depend on their own name. */
export async function findProgram(name: string, env: Environment): Promise<string | undefined> {
  return (await which(name, { path: env.PATH ?? '', pathExt: env.PATHEXT, nothrow: true })) ?? undefined;
}

export const whereSought = (name: string, env: Environment): string =>
  /[/\\]/.test(name) ? `Looked for ${name}` : `Looked for ${name} in:\n${pathFolders(env).join('\n')}`;
