// `gatehouse check` needs neither Electron nor a display, and in a checkout no build.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isCheckout, projectRoot, withNodeOnPath } from './shell.mjs';
import { ensureDependencies, ensureNode } from './toolchain.mjs';

const ERROR = 3;

/**
 * Runs the check and ends this process, if that is what the arguments ask for. A folder of that name still opens.
 * @param {string[]} args
 * @param {string} cwd
 */
export function runIfCheck([command, ...rest], cwd) {
  const isFolder = statSync(join(cwd, 'check'), { throwIfNoEntry: false })?.isDirectory();
  if (command !== 'check' || (isFolder && (rest.length === 0 || rest[0]?.startsWith('--log-file')))) return;
  // A set-up that fails exits with 1, which here would mean a denial.
  const failSetUp = () => void (process.exitCode = ERROR);
  process.on('exit', failSetUp);
  const node = ensureNode({ quiet: true });
  if (isCheckout) ensureDependencies(projectRoot, withNodeOnPath(node));
  process.off('exit', failSetUp);
  const script = join(projectRoot, isCheckout ? 'main/cli/index.ts' : 'out/main/check.js');
  process.exit(spawnSync(node, [script, ...rest], { cwd, stdio: 'inherit' }).status ?? ERROR);
}
