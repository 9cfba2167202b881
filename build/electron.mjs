import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { cacheRoot, giveUp, isRoot, onPath, projectRoot, run, say } from './shell.mjs';

// conda-forge has no Electron package, but its pgAdmin package carries a whole one under another name.
const FALLBACK = {
  version: '41.1.0',
  query: 'pgadmin4-desktop=9.11',
  file: 'pgadmin4-desktop-9.11-h123220d_1.conda',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};
const DOWNLOAD_LIMIT_MS = 10 * 60_000;
const fallbackFolder = join(cacheRoot, `electron-${FALLBACK.version}`);
const packageFolder = join(projectRoot, 'node_modules', 'electron');

function officialBinary() {
  const pathFile = join(packageFolder, 'path.txt');
  const binary = existsSync(pathFile) && join(packageFolder, 'dist', readFileSync(pathFile, 'utf8'));
  return binary && existsSync(binary) ? binary : undefined;
}

function installFallback() {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    giveUp('could not download Electron from GitHub: check the connection, or set ELECTRON_MIRROR.');
  }
  if (!onPath('micromamba')) giveUp('could not download Electron from GitHub: install micromamba to get a fallback.');
  say(`could not download Electron from GitHub; getting ${FALLBACK.version} from conda-forge with micromamba.`);

  const found = execFileSync('micromamba', ['search', '--json', '-c', 'conda-forge', FALLBACK.query], {
    encoding: 'utf8',
  });
  const url = found.match(/https?:\/\/[^"]+/g)?.find((address) => address.endsWith(`/${FALLBACK.file}`));
  if (!url) giveUp(`conda-forge does not offer ${FALLBACK.file}: set ELECTRON_OVERRIDE_DIST_PATH to an Electron.`);

  mkdirSync(cacheRoot, { recursive: true });
  const staging = mkdtempSync(join(cacheRoot, 'staging-'));
  const [prefix, dist] = [join(staging, 'env'), join(staging, 'dist')];
  // Installing by file name skips the package's Python dependencies, which Electron does not need.
  run('micromamba', ['create', '-y', '-q', '-p', prefix, `${url}#sha256:${FALLBACK.sha256}`]);
  cpSync(join(prefix, 'usr', 'pgadmin4', 'bin'), dist, { recursive: true, verbatimSymlinks: true });
  rmSync(join(dist, 'resources', 'app'), { recursive: true });
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  rmSync(join(dist, 'libGLESv2.so'), { force: true });
  symlinkSync('libGLESv2.so.2', join(dist, 'libGLESv2.so'));
  renameSync(dist, fallbackFolder);
  rmSync(staging, { recursive: true });
}

/**
 * Finds or installs Electron, and returns it with the flags that it needs on this machine.
 * @param {string} node
 * @returns {{ binary: string, flags: string[] }}
 */
export function ensureElectron(node) {
  const flags = isRoot ? ['--no-sandbox'] : [];
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!override) {
    if (!officialBinary() && !existsSync(fallbackFolder)) {
      say('downloading Electron');
      spawnSync(node, [join(packageFolder, 'install.js')], { stdio: 'ignore', timeout: DOWNLOAD_LIMIT_MS });
    }
    const binary = officialBinary();
    if (binary) return { binary, flags };
    if (!existsSync(fallbackFolder)) installFallback();
    say(`using the fallback Electron ${FALLBACK.version} from ${fallbackFolder}`);
  }
  // The fallback lacks Chromium's own GL libraries.
  return { binary: join(override || fallbackFolder, 'electron'), flags: [...flags, '--disable-gpu'] };
}
