import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import type { Machine } from './machine.ts';

/** Puts the real direnv and mise on the machine's PATH. Returns a way to run them as the person would. */
export function installFolderTools(machine: Machine) {
  for (const name of ['direnv', 'mise']) symlinkSync(which.sync(name), join(machine.bin, name));
  const env = { ...machine.env, PATH: `${machine.bin}:${machine.env.PATH}`, MISE_OFFLINE: '1' };
  return (cwd: string, line: string) => execFileSync('sh', ['-c', line], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}
