import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheRoot, giveUp, onPath, run, say, tryNpm } from './shell.mjs';

/** Returns a Node that can build and test: the running one, or Node 24 from conda-forge. */
export function ensureNode() {
  if (Number(process.versions.node.split('.')[0]) >= 24) return process.execPath;

  const prefix = join(cacheRoot, 'node-24');
  const node = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');
  if (!existsSync(node)) {
    if (!onPath('micromamba'))
      giveUp(`Node ${process.versions.node} is too old: install Node 24 or later, or micromamba.`);
    say(`Node ${process.versions.node} is too old; getting Node 24 from conda-forge with micromamba.`);
    run('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24']);
  }
  say(`using Node 24 from ${dirname(node)}`);
  return node;
}

/**
 * Installs a package's locked dependencies unless they are already there.
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} env
 */
export function ensureDependencies(folder, env) {
  const installed = statSync(join(folder, 'node_modules', '.package-lock.json'), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync(join(folder, 'package-lock.json')).mtimeMs) return;
  say(`installing dependencies in ${folder}`);
  const succeeded = tryNpm(['ci', '--include=dev'], folder, { ...env, GATEHOUSE_INSTALLING: '1' });
  if (!succeeded) giveUp('npm could not install the dependencies.');
}
