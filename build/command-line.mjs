// `gatehouse check` and `gatehouse doctor` need neither Electron nor a display, and in a checkout no build.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { officialBinary } from './electron-download.mjs';
import { isCheckout, manifest, projectRoot, withNodeOnPath } from './shell.mjs';
import { systemProxy } from './system-proxy.mjs';
import { ensureDependencies, ensureNode } from './toolchain.mjs';

const ERROR = 3;

/** What the doctor cannot find out from plain Node. */
function factsForDoctor() {
  const electron = officialBinary() ? '' : ", without the official Electron's download";
  return {
    GATEHOUSE_VERSIONS: `${manifest.version}, from npm on Node ${process.versions.node}${electron}`,
    GATEHOUSE_SYSTEM_PROXY: systemProxy('https://github.com'),
  };
}

/**
 * Runs the command and ends this process, if that is what the arguments ask for. A folder of that name still opens.
 * @param {string[]} args
 * @param {string} cwd
 */
export function runIfCommand([command, ...rest], cwd) {
  if (command !== 'check' && command !== 'doctor') return;
  const isFolder = statSync(join(cwd, command), { throwIfNoEntry: false })?.isDirectory();
  if (isFolder && (rest.length === 0 || rest[0]?.startsWith('--log-file'))) return;
  // A set-up that fails exits with 1, which here would mean a denial.
  const failSetUp = () => void (process.exitCode = ERROR);
  process.on('exit', failSetUp);
  const node = ensureNode({ quiet: true });
  if (isCheckout) ensureDependencies(projectRoot, withNodeOnPath(node));
  process.off('exit', failSetUp);
  const script = join(projectRoot, isCheckout ? 'main/cli/index.ts' : 'out/main/check.js');
  const env = { ...process.env, ...(command === 'doctor' && factsForDoctor()) };
  process.exit(spawnSync(node, [script, command, ...rest], { cwd, env, stdio: 'inherit' }).status ?? ERROR);
}
