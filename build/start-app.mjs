import { chromiumSandboxAdvice } from './chromium-sandbox.mjs';
import { ensureElectron } from './electron.mjs';
import { giveUp, projectRoot, run } from './shell.mjs';
import { missingSystemPackages } from './system-packages.mjs';

/**
 * Returns an Electron that can open a window on this desktop.
 * @param {() => string} findNode
 * @param {(missing: string[]) => void} providePackages Installs the system packages, or tells the user to.
 */
export async function prepareDesktop(findNode, providePackages) {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    giveUp('there is no display: start from a desktop session, or through `xvfb-run -a`.');
  const electron = await ensureElectron(findNode);
  providePackages(missingSystemPackages(electron.binary, { virtualDisplay: false }));
  const withoutSandbox =
    [...electron.flags, ...process.argv].includes('--no-sandbox') || process.env.ELECTRON_DISABLE_SANDBOX;
  const advice = withoutSandbox ? undefined : chromiumSandboxAdvice(electron.binary);
  if (advice) giveUp(advice);
  return electron;
}

/**
 * The caller's own environment, so that agents never see a Node that was fetched for the build.
 * @returns {NodeJS.ProcessEnv}
 */
export function appEnvironment() {
  // Some editors' terminals set this, and it would make Electron a plain Node.
  return { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
}

/**
 * Runs the built app.
 * @param {import('./electron.mjs').Electron} electron
 * @param {string[]} args
 * @param {string} cwd
 */
export function startApp({ binary, flags }, args, cwd) {
  run(binary, [...flags, projectRoot, ...args], { cwd, env: appEnvironment() });
}
