// Chooses the Electron to run: the one that the user names, the official one, or the fallback.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadElectron, officialBinary } from './electron-download.mjs';
import { FALLBACK_VERSION, fallbackFolder, installFallback } from './electron-fallback.mjs';
import { cacheRoot, isRoot, say } from './shell.mjs';

const RETRY_AFTER_MS = 24 * 60 * 60_000;
const FIRST_STALL_LIMIT_MS = 60_000;
// With the fallback at hand, a network that does not answer should hardly delay the start.
const RETRY_STALL_LIMIT_MS = 5000;
// Holds why the last download failed. Its modification time says when.
const failureFile = join(cacheRoot, 'electron-download-failed.txt');

/**
 * `standIn` is Electron's folder when it is not the one that the project depends on.
 * @typedef {{ binary: string, flags: string[], standIn?: string }} Electron
 */

function failedRecently() {
  const failure = statSync(failureFile, { throwIfNoEntry: false });
  // A time far in the future means that the clock was wrong, and must not put off the next try.
  return failure !== undefined && Math.abs(Date.now() - failure.mtimeMs) < RETRY_AFTER_MS;
}

/**
 * @param {string} node
 * @param {number} stallLimitMs
 */
async function tryDownload(node, stallLimitMs) {
  say('downloading Electron');
  // Written first, so that someone who presses Ctrl+C is not made to wait again at the next start.
  mkdirSync(cacheRoot, { recursive: true });
  writeFileSync(failureFile, 'it was interrupted');
  const fault = await downloadElectron(node, stallLimitMs);
  if (fault) writeFileSync(failureFile, fault);
  else rmSync(failureFile, { force: true });
}

/**
 * Finds or installs Electron, and returns it with the flags that it needs on this machine.
 * @param {() => string} findNode
 * @returns {Promise<Electron>}
 */
export async function ensureElectron(findNode) {
  const flags = isRoot ? ['--no-sandbox'] : [];
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!override) {
    const hasFallback = existsSync(fallbackFolder);
    if (!officialBinary()) {
      if (!hasFallback) await tryDownload(findNode(), FIRST_STALL_LIMIT_MS);
      else if (!failedRecently()) await tryDownload(findNode(), RETRY_STALL_LIMIT_MS);
    }
    const binary = officialBinary();
    if (binary) return { binary, flags };
    say(`could not download Electron: ${readFileSync(failureFile, 'utf8')}`);
    say('behind a company proxy, set HTTPS_PROXY, and NODE_EXTRA_CA_CERTS if the system lacks its certificate.');
    if (!existsSync(fallbackFolder)) installFallback();
    say(`using the fallback Electron ${FALLBACK_VERSION} from ${fallbackFolder}`);
    say(`the download is tried again once a day. To try at the next start, delete ${failureFile}`);
  }
  const standIn = override || fallbackFolder;
  // The fallback lacks Chromium's own GL libraries.
  return { binary: join(standIn, 'electron'), flags: [...flags, '--disable-gpu'], standIn };
}
