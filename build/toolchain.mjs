import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheRoot, giveUp, onPath, run, say, tryNpm } from './shell.mjs';

/** Returns a Node that can build and test: the running one, or Node 24 from conda-forge. */
export function ensureNode({ quiet = false } = {}) {
  if (Number(process.versions.node.split('.')[0]) >= 24) return process.execPath;

  const prefix = join(cacheRoot, 'node-24');
  const node = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');
  if (!existsSync(node)) {
    if (!onPath('micromamba'))
      giveUp(`Node ${process.versions.node} is too old: install Node 24 or later, or micromamba.`);
    say(`Node ${process.versions.node} is too old; getting Node 24 from conda-forge with micromamba.`);
    run('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24']);
  }
  if (!quiet) say(`using Node 24 from ${dirname(node)}`);
  return node;
}

/** Returns the folder of a Rust from conda-forge, unless one is on PATH. Debian 12's is too old for a sparse registry. */
export function ensureRust() {
  if (onPath('cargo') || process.platform !== 'linux') return undefined;
  const prefix = join(cacheRoot, 'rust');
  if (!existsSync(join(prefix, 'bin', 'cargo'))) {
    if (!onPath('micromamba')) giveUp('the tests build a Rust project: install Rust 1.68 or later, or micromamba.');
    say('getting Rust from conda-forge with micromamba.');
    run('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'rust']);
  }
  return join(prefix, 'bin');
}

/** Returns the folder of nushell and mise from conda-forge, unless both are on PATH. Debian 12 has neither. */
export function ensureShells() {
  if ((onPath('nu') && onPath('mise')) || process.platform === 'win32') return undefined;
  const prefix = join(cacheRoot, 'shells');
  if (!['nu', 'mise'].every((name) => existsSync(join(prefix, 'bin', name)))) {
    if (!onPath('micromamba')) giveUp('the tests run nushell and mise: install both, or micromamba.');
    say('getting nushell and mise from conda-forge with micromamba.');
    run('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      'nushell',
      'mise',
    ]);
  }
  return join(prefix, 'bin');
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
