// Runs tests again without root's privileges.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { projectRoot } from './machine.ts';

const NOBODY = { uid: 65534, gid: 65534 };
const NEEDED = ['main', 'shared', 'test', 'node_modules', 'package.json', 'tsconfig.base.json', 'vitest.config.ts'];

/** A copy of Node would still look for OpenSSL's settings in root's home folder. */
export const FOR_COPIED_NODE = { OPENSSL_CONF: '/dev/null' };

export const isRoot = process.getuid?.() === 0;

/** Hard links are quick, where the file system allows them. */
function copy(paths: string[], folder: string) {
  mkdirSync(folder, { recursive: true });
  if (spawnSync('cp', ['-al', ...paths, folder]).status !== 0)
    execFileSync('cp', ['-a', '--remove-destination', ...paths, folder]);
}

/** Node, or a copy of it with its libraries if it lies in root's home folder. */
function reachableNode(folder: string) {
  if (spawnSync(process.execPath, ['--version'], { ...NOBODY, cwd: '/' }).status === 0) return process.execPath;
  const lib = join(dirname(process.execPath), '..', 'lib');
  const libraries = readdirSync(lib).filter((name) => name.includes('.so'));
  copy([process.execPath], join(folder, 'bin'));
  if (libraries.length > 0)
    copy(
      libraries.map((name) => join(lib, name)),
      join(folder, 'lib'),
    );
  return join(folder, 'bin', 'node');
}

/** Runs Vitest as `nobody` in a copy of the project, and returns what it printed. */
export function vitestAsOrdinaryUser(args: string[]): Promise<string> {
  // Not in /tmp, of which a contained command has its own.
  const root = mkdtempSync('/var/tmp/gh-user-');
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  chmodSync(root, 0o755);
  const node = reachableNode(join(root, 'node'));
  const cwd = join(root, 'project');
  copy(
    NEEDED.map((name) => join(projectRoot, name)),
    cwd,
  );
  for (const cache of ['node_modules/.cache', 'node_modules/.vite', 'test/clis/node_modules/.cache'])
    rmSync(join(cwd, cache), { recursive: true, force: true });
  // Folders only: the files are links to the project's own.
  execFileSync('find', [cwd, '-type', 'd', '-exec', 'chown', `${NOBODY.uid}:${NOBODY.gid}`, '{}', '+']);

  const env = { PATH: '/usr/bin:/bin', HOME: cwd, NO_COLOR: '1', ...FOR_COPIED_NODE };
  return new Promise((resolve) => {
    const child = execFile(
      node,
      ['node_modules/vitest/vitest.mjs', 'run', ...args],
      { ...NOBODY, cwd, env },
      (error, output) => resolve(output + (error?.message ?? '')),
    );
    onTestFinished(() => void child.kill());
  });
}
