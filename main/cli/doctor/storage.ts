// Where Gatehouse keeps its data and its tokens.
import { access, constants, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Finding } from '../../../shared/doctor.ts';
import { messageOf } from '../../../shared/problem.ts';
import { kindOfPath } from '../../common/paths.ts';
import { type Environment, runProgram } from '../../process/run-program.ts';

const LOW_BYTES = 500e6;
const KEY_RING = /"org\.(freedesktop\.secrets|kde\.kwalletd\d?)"/;

async function nearestExisting(path: string): Promise<string> {
  return (await kindOfPath(path)) !== 'missing' || dirname(path) === path ? path : nearestExisting(dirname(path));
}

export async function dataFinding(folder: string): Promise<Finding> {
  const name = 'Data folder';
  try {
    const existing = await nearestExisting(folder);
    if ((await kindOfPath(existing)) !== 'folder') throw new Error(`${existing} is not a folder.`);
    await access(existing, constants.W_OK | constants.X_OK);
    const { bavail, bsize } = await statfs(existing);
    const free = bavail * bsize;
    const message = `${folder}${existing === folder ? '' : ' (not made yet)'}, ${(free / 1e9).toFixed(1)} GB free`;
    if (free >= LOW_BYTES) return { name, state: 'ok', message };
    return { name, state: 'warning', message, hint: 'Free some space. On a full disk, no call can be allowed.' };
  } catch (error) {
    const hint = 'Set `GATEHOUSE_HOME` to a folder that you own.';
    return { name, state: 'failed', message: `${folder} cannot be written.`, hint, detail: messageOf(error) };
  }
}

/** Looks for the key store without opening it, which may ask for a password. */
export async function hasKeyStore(env: Environment, platform: NodeJS.Platform): Promise<boolean> {
  const outputOf = (program: string, args: string[]): Promise<string> =>
    runProgram(program, args, { env, timeoutMs: 5000 }).then(
      ({ stdout }) => stdout,
      () => '',
    );
  // Every Windows account has DPAPI.
  if (platform === 'win32') return true;
  if (platform === 'darwin') return (await outputOf('security', ['default-keychain'])).includes('keychain');
  if (!env.DBUS_SESSION_BUS_ADDRESS?.startsWith('unix:')) return false;
  const ask = (method: string): Promise<string> =>
    outputOf('dbus-send', [
      '--session',
      '--print-reply',
      '--dest=org.freedesktop.DBus',
      '/',
      `org.freedesktop.DBus.${method}`,
    ]);
  return KEY_RING.test((await Promise.all(['ListNames', 'ListActivatableNames'].map(ask))).join());
}

export function keyStoreFinding(present: boolean, platform: NodeJS.Platform): Finding {
  const name = 'Key store';
  const kind = platform === 'darwin' ? 'The Keychain' : platform === 'win32' ? 'DPAPI' : "The desktop's key ring";
  if (present) return { name, state: 'ok', message: kind };
  return {
    name,
    state: 'warning',
    message: "None, so the relay's and the hub's tokens are kept unencrypted, in a file that only you can read.",
    hint:
      platform === 'darwin'
        ? 'Make a default keychain in Keychain Access, then enter the tokens again.'
        : 'Install GNOME Keyring or KWallet, then enter the tokens again.',
  };
}
