// Runs the project's development tools. Importing this sets up Node 24 and the dependencies.
import { join } from 'node:path';
import { ensureElectron } from './electron.mjs';
import { onPath, projectRoot, run, runTogether, withNodeOnPath } from './shell.mjs';
import { installPackages, missingSandboxPackages, missingSystemPackages } from './system-packages.mjs';
import { ensureDependencies, ensureNode } from './toolchain.mjs';

export const node = ensureNode();
export const env = withNodeOnPath(node);
ensureDependencies(projectRoot, env);

/** @param {string} script */
const installed = (script) => join(projectRoot, 'node_modules', script);

/**
 * @param {string} script A path in node_modules.
 * @param {string[]} args
 */
export const tool = (script, ...args) => run(node, [installed(script), ...args], { env });

export const build = () => tool('electron-vite/bin/electron-vite.js', 'build', '--logLevel', 'warn');
export const ensureAgentClis = () => ensureDependencies(join(projectRoot, 'test', 'clis'), env);

/**
 * Runs Node scripts with the built app, Electron, a display and the agents' CLIs at hand.
 * Several run side by side, each on a display of its own.
 * @param {string[][]} commands
 */
export async function withApp(...commands) {
  const electron = await ensureElectron(() => node);
  installPackages([...missingSystemPackages(electron.binary, { virtualDisplay: true }), ...missingSandboxPackages()]);
  ensureAgentClis();
  build();
  /** @type {(index: number) => [string, ...string[]]} */
  const launcher = (index) =>
    process.platform === 'linux'
      ? ['xvfb-run', '-n', `${99 + 100 * index}`, '-a', '-s', '-screen 0 1920x1200x24', node]
      : [node];
  await runTogether(
    commands.map((command, index) => [...launcher(index), ...command]),
    { ...env, GATEHOUSE_TEST_ELECTRON: JSON.stringify(electron) },
  );
}

/** @param {string[][]} runs The arguments of each Playwright process. */
export const playwright = (...runs) =>
  withApp(...runs.map((args) => [installed('@playwright/test/cli.js'), 'test', ...args]));

/**
 * electron-builder gets Electron and its own tools from GitHub. Without that, it can still make a folder and a tar.gz.
 * @param {string} electronFolder
 */
function prepareOfflinePackaging(electronFolder) {
  installPackages(onPath('7zz') ? [] : ['7zip']);
  return { ELECTRON_OVERRIDE_DIST_PATH: electronFolder, ELECTRON_BUILDER_7ZIP_PATH: '/usr/bin/7zz' };
}

/**
 * @param {string[]} builderArgs
 * @param {NodeJS.ProcessEnv} [moreEnv]
 */
export async function packageApp(builderArgs, moreEnv = {}) {
  const { standIn } = await ensureElectron(() => node);
  build();
  const offline = standIn ? prepareOfflinePackaging(standIn) : undefined;
  run(
    node,
    [installed('electron-builder/cli.js'), '--config', 'electron.config.ts', '--publish', 'never', ...builderArgs],
    { env: { ...env, ...offline, ...moreEnv } },
  );
}
