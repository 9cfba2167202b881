import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { giveUp, isRoot, onPath, run, say } from './shell.mjs';

const LIBRARIES = 'libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 libnotify4 libsecret-1-0 fonts-dejavu-core'.split(' ');

/**
 * Returns Debian's names for what the app needs and this Linux system lacks.
 * @param {string} electronBinary
 * @param {{ virtualDisplay: boolean }} needs
 */
export function missingSystemPackages(electronBinary, { virtualDisplay }) {
  if (process.platform !== 'linux') return [];
  const linked = spawnSync('ldd', [electronBinary], { encoding: 'utf8' });
  return [
    ...(linked.stdout?.includes('not found') ? LIBRARIES : []),
    ...(virtualDisplay && !(onPath('xvfb-run') && onPath('xauth')) ? ['xvfb', 'xauth'] : []),
    ...(onPath('git') ? [] : ['git']),
  ];
}

/** Returns Debian's names for what the sandbox needs and this Linux system lacks. The app runs without them. */
export function missingSandboxPackages() {
  const packages = process.platform === 'linux' ? { bwrap: 'bubblewrap', socat: 'socat', nsenter: 'util-linux' } : {};
  return Object.entries(packages).flatMap(([program, name]) => (onPath(program) ? [] : name));
}

/** Returns Debian's names for the programs that the tests run, and that this Linux system lacks. */
export function missingTestPackages() {
  if (process.platform !== 'linux') return [];
  const canMakeVenv = spawnSync('python3', ['-c', 'import ensurepip']).status === 0;
  return [
    ...missingSandboxPackages(),
    ...(canMakeVenv ? [] : ['python3-venv']),
    ...(onPath('pkill') ? [] : ['procps']),
    ...['git-lfs', 'git-crypt', 'gh', 'curl', 'openssl', 'zsh', 'fish', 'tcsh', 'tmux', 'direnv'].filter(
      (program) => !onPath(program),
    ),
  ];
}

/**
 * If any package is missing, prints the command that installs it and ends this process.
 * @param {string[]} missing
 */
export function askForPackages(missing) {
  if (missing.length === 0) return;
  const command = `${isRoot ? '' : 'sudo '}apt-get install ${missing.join(' ')}`;
  giveUp(`system packages are missing. On Debian or Ubuntu: ${command}`);
}

/**
 * Installs the packages as root on Debian, and asks for them anywhere else. Only a checkout's npm scripts use this.
 * @param {string[]} missing
 */
export function installPackages(missing) {
  if (missing.length === 0) return;
  if (!isRoot || !existsSync('/etc/debian_version')) return askForPackages(missing);
  say(`installing ${missing.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing], { env });
}
