// Chromium's own sandbox, which holds the window's page. Where it cannot be had, Electron aborts with a stack trace.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

const APPARMOR = 'kernel.apparmor_restrict_unprivileged_userns';
const PROFILES = '/etc/apparmor.d';
/** Kernel settings with the value that forbids user namespaces, and one that allows them. */
const RESTRICTIONS = [
  [APPARMOR, '1', '0'],
  ['kernel.unprivileged_userns_clone', '0', '1'],
  ['user.max_user_namespaces', '0', '15000'],
];

/** @param {string} path */
function textOf(path) {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
}

const thisSystem = {
  platform: process.platform,
  /** @param {string} name */
  setting: (name) => textOf(`/proc/sys/${name.replace('.', '/')}`),
  /** @param {string} file */
  isSetuidRoot(file) {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.uid === 0 && (stats.mode & 0o4000) !== 0;
  },
  /** @param {string} binary */
  hasProfile: (binary) =>
    statSync(PROFILES, { throwIfNoEntry: false }) !== undefined &&
    readdirSync(PROFILES).some((name) => textOf(join(PROFILES, name)).includes(binary)),
};

/**
 * What to tell the user, if this Electron could not start its sandbox.
 * @param {string} binary
 */
export function chromiumSandboxAdvice(binary, system = thisSystem) {
  if (system.platform !== 'linux') return undefined;
  const [name, , allowing] = RESTRICTIONS.find(([each = '', forbidding]) => system.setting(each) === forbidding) ?? [];
  const helper = join(dirname(binary), 'chrome-sandbox');
  if (!name || system.isSetuidRoot(helper) || (name === APPARMOR && system.hasProfile(binary))) return undefined;
  const quoted = `'${helper.replaceAll("'", "'\\''")}'`;
  return [
    `this system restricts user namespaces${name === APPARMOR ? ', as Ubuntu 24.04 does' : ''}, so Chromium cannot start the sandbox for the window.`,
    "Allow them for every program until the next boot, which the agents' sandbox needs too:",
    `  sudo sysctl ${name}=${allowing}`,
    "Or let Chromium's own helper do it, for the window alone:",
    `  sudo chown root ${quoted} && sudo chmod 4755 ${quoted}`,
    'Then start again.',
  ].join('\n');
}
