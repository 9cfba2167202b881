// Downloads the Electron that the project depends on, with the installer in its npm package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { cacheRoot, isCheckout, manifest, projectRoot, tryNpm, withNodeOnPath } from './shell.mjs';
import { networkVariables } from './system-proxy.mjs';

const DOWNLOAD_LIMIT_MS = 10 * 60_000;
const POLL_MS = 250;
const wanted = manifest.devDependencies.electron;
// A global package's own folder may belong to root.
const packageHome = isCheckout ? projectRoot : join(cacheRoot, `electron-package-${wanted.replace('^', '')}`);
const packageFolder = join(packageHome, 'node_modules', 'electron');
const distFolder = join(packageFolder, 'dist');
// The installer writes this file last, once it has checked and unpacked the download.
const pathFile = join(packageFolder, 'path.txt');

/** Returns the downloaded Electron's executable, if a download has finished. */
export function officialBinary() {
  if (!existsSync(pathFile)) return undefined;
  const binary = join(distFolder, readFileSync(pathFile, 'utf8'));
  return statSync(binary, { throwIfNoEntry: false })?.isFile() ? binary : undefined;
}

/** @param {string} folder */
function bytesIn(folder) {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  } catch {
    // The installer has not made the folder yet, or has just moved a file out of it.
    return 0;
  }
}

/**
 * Installs Electron's npm package where there is no checkout to hold it. Returns why that failed, if it did.
 * @param {string} node
 * @param {number} stallLimitMs
 */
function ensurePackage(node, stallLimitMs) {
  // npm writes this file last.
  if (isCheckout || existsSync(join(packageHome, 'node_modules', '.package-lock.json'))) return undefined;
  mkdirSync(packageHome, { recursive: true });
  writeFileSync(join(packageHome, 'package.json'), JSON.stringify({ dependencies: { electron: wanted } }));
  const args = ['install', '--fetch-retries=0', `--fetch-timeout=${stallLimitMs}`];
  return tryNpm(args, packageHome, { ...withNodeOnPath(node), NODE_USE_SYSTEM_CA: '1' })
    ? undefined
    : 'npm could not install the electron package';
}

/**
 * Returns why the installer failed, if it did. It prints no progress, so the files that it writes are watched instead.
 * @param {string} node
 * @param {string} temporary
 * @param {number} stallLimitMs
 */
async function runInstaller(node, temporary, stallLimitMs) {
  const errorPrinter = new URL('print-fetch-errors.mjs', import.meta.url).href;
  const installer = spawn(node, ['--no-warnings', '--import', errorPrinter, join(packageFolder, 'install.js')], {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: {
      ...process.env,
      ...networkVariables(process.env.ELECTRON_MIRROR || 'https://github.com'),
      TMPDIR: temporary,
      TEMP: temporary,
      ELECTRON_GET_NO_PROGRESS: '1',
    },
  });
  let errors = '';
  installer.stderr.setEncoding('utf8').on('data', (text) => (errors += text));

  const startedAt = performance.now();
  let progress = { bytes: 0, at: startedAt };
  /** @type {string | undefined} */
  let timedOut;
  const watch = setInterval(() => {
    const now = performance.now();
    const bytes = bytesIn(temporary) + bytesIn(distFolder);
    if (bytes !== progress.bytes) progress = { bytes, at: now };
    if (now - progress.at > stallLimitMs) timedOut = `nothing arrived for ${stallLimitMs / 1000} s`;
    if (now - startedAt > DOWNLOAD_LIMIT_MS) timedOut = `it took more than ${DOWNLOAD_LIMIT_MS / 60_000} minutes`;
    if (timedOut) installer.kill('SIGKILL');
  }, POLL_MS);
  const [status, signal] = await once(installer, 'close').finally(() => clearInterval(watch));

  if (officialBinary()) return undefined;
  const firstError = errors.trim().split('\n')[0];
  return timedOut || firstError || `its installer ended (${signal ?? status}) without unpacking it`;
}

/**
 * Returns why the download failed, or nothing if Electron is now installed.
 * @param {string} node
 * @param {number} stallLimitMs How long to wait while nothing arrives.
 * @returns {Promise<string | undefined>}
 */
export async function downloadElectron(node, stallLimitMs) {
  const packageFault = ensurePackage(node, stallLimitMs);
  if (packageFault) return packageFault;
  // A file left from an earlier download would make a half-unpacked one look finished.
  rmSync(pathFile, { force: true });
  mkdirSync(cacheRoot, { recursive: true });
  const temporary = mkdtempSync(join(cacheRoot, 'download-'));
  try {
    return await runInstaller(node, temporary, stallLimitMs);
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}
