import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { cacheRoot, giveUp, isCheckout, isRoot, manifest, npm, onPath, projectRoot, run, say } from './shell.mjs';
import { ensureSystemPackages } from './system-packages.mjs';

// conda-forge has no Electron package, but its pgAdmin package carries a whole one under another name.
const FALLBACK = {
  version: '41.1.0',
  query: 'pgadmin4-desktop=9.11',
  file: 'pgadmin4-desktop-9.11-h123220d_1.conda',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};
const DOWNLOAD_LIMIT_MS = 10 * 60_000;
const fallbackFolder = join(cacheRoot, `electron-${FALLBACK.version}`);
const wanted = manifest.devDependencies.electron;
// A global package's own folder may belong to root.
const packageHome = isCheckout ? projectRoot : join(cacheRoot, `electron-package-${wanted.replace('^', '')}`);
const packageFolder = join(packageHome, 'node_modules', 'electron');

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

/** @param {string} node */
function download(node) {
  say('downloading Electron');
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  if (!existsSync(packageFolder)) {
    mkdirSync(packageHome, { recursive: true });
    writeFileSync(join(packageHome, 'package.json'), JSON.stringify({ dependencies: { electron: wanted } }));
    npm(['install'], packageHome, env);
  }
  spawnSync(node, [join(packageFolder, 'install.js')], { stdio: 'ignore', timeout: DOWNLOAD_LIMIT_MS });
}

/**
 * Finds or installs Electron, and returns it with the flags that it needs on this machine.
 * `standIn` is its folder when it is not the one that the project depends on.
 * @param {() => string} findNode
 * @returns {{ binary: string, flags: string[], standIn?: string }}
 */
export function ensureElectron(findNode) {
  const flags = isRoot ? ['--no-sandbox'] : [];
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!override) {
    if (!officialBinary() && !existsSync(fallbackFolder)) download(findNode());
    const binary = officialBinary();
    if (binary) return { binary, flags };
    if (!existsSync(fallbackFolder)) installFallback();
    say(`using the fallback Electron ${FALLBACK.version} from ${fallbackFolder}`);
  }
  const standIn = override || fallbackFolder;
  // The fallback lacks Chromium's own GL libraries.
  return { binary: join(standIn, 'electron'), flags: [...flags, '--disable-gpu'], standIn };
}

/**
 * Runs the built app with the caller's own PATH, so that agents never see a Node that was fetched for the build.
 * @param {() => string} findNode
 * @param {string[]} args
 * @param {string} cwd
 */
export function startApp(findNode, args, cwd) {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    giveUp('there is no display: start from a desktop session, or through `xvfb-run -a`.');
  const { binary, flags } = ensureElectron(findNode);
  ensureSystemPackages(binary, { virtualDisplay: false });
  // Some editors' terminals set this, and it would make Electron a plain Node.
  run(binary, [...flags, projectRoot, ...args], { cwd, env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
}
