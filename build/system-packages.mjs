import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { giveUp, isRoot, onPath, run, say } from './shell.mjs';

const LIBRARIES = 'libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 libnotify4 libsecret-1-0 fonts-dejavu-core'.split(' ');

/**
 * On Linux, installs what Electron needs as root on Debian, and prints the command anywhere else.
 * @param {string} electronBinary
 * @param {{ virtualDisplay: boolean }} needs
 */
export function ensureSystemPackages(electronBinary, { virtualDisplay }) {
  if (process.platform !== 'linux') return;
  const linked = spawnSync('ldd', [electronBinary], { encoding: 'utf8' });
  install([
    ...(linked.stdout?.includes('not found') ? LIBRARIES : []),
    ...(virtualDisplay && !(onPath('xvfb-run') && onPath('xauth')) ? ['xvfb', 'xauth'] : []),
    ...(onPath('git') ? [] : ['git']),
  ]);
}

/**
 * electron-builder gets Electron and its own tools from GitHub. Without that, it can still make a folder and a tar.gz.
 * @param {string} electronFolder
 */
export function offlinePackaging(electronFolder) {
  install(onPath('7zz') ? [] : ['7zip']);
  return { ELECTRON_OVERRIDE_DIST_PATH: electronFolder, ELECTRON_BUILDER_7ZIP_PATH: '/usr/bin/7zz' };
}

/** @param {string[]} missing */
function install(missing) {
  if (missing.length === 0) return;
  if (!isRoot || !existsSync('/etc/debian_version')) {
    giveUp(`system packages are missing. On Debian or Ubuntu: sudo apt-get install ${missing.join(' ')}`);
  }
  say(`installing ${missing.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing], { env });
}
