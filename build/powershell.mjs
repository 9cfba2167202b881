import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheRoot, giveUp, onPath, run, say } from './shell.mjs';

/** Returns the folder of a PowerShell from conda-forge, unless one is on PATH. The gate's grammar is tested against it. */
export function ensurePowerShell() {
  if (onPath('pwsh')) return undefined;
  const prefix = join(cacheRoot, 'powershell');
  const folder = join(prefix, 'bin');
  if (!existsSync(join(folder, 'pwsh'))) {
    if (!onPath('micromamba') || process.platform === 'win32')
      giveUp('the tests ask PowerShell how it reads a line: install PowerShell 7, or outside Windows micromamba.');
    say('getting PowerShell from conda-forge with micromamba.');
    run('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'powershell']);
  }
  return folder;
}
