// The scripts in this folder are plain JavaScript without dependencies, because they run on Node 20, before `npm ci`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = dirname(dirname(fileURLToPath(import.meta.url)));
/** False in a package that npm has installed, which holds the built app and no source. */
export const isCheckout = existsSync(join(projectRoot, 'main'));
export const manifest = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
export const cacheRoot = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gatehouse');
export const isRoot = process.getuid?.() === 0;

/** @param {string} message */
export function say(message) {
  console.error(`gatehouse: ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function giveUp(message) {
  say(message);
  process.exit(1);
}

/** @param {string} name */
export function onPath(name) {
  const files = process.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.some((folder) => files.some((file) => existsSync(join(folder, file))));
}

/**
 * Runs a command on this terminal, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: projectRoot, stdio: 'inherit', ...options });
  if (error) giveUp(`could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs a command that goes on until it is stopped. Signals are passed on to it, and this process waits for it to end.
 * @param {string} command
 * @param {string[]} args
 */
export async function runUntilStopped(command, args) {
  const child = spawn(command, args, { cwd: projectRoot, stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
    process.on(signal, () => child.kill(signal));
  const [status] = await once(child, 'exit');
  process.exit(status ?? 1);
}

/**
 * Runs commands side by side, and ends this process once all are over if any has failed.
 * @param {[string, ...string[]][]} commands
 * @param {NodeJS.ProcessEnv} env
 */
export async function runTogether(commands, env) {
  const ends = await Promise.all(
    commands.map(([command, ...args]) =>
      once(spawn(command, args, { cwd: projectRoot, stdio: 'inherit', env }), 'exit'),
    ),
  );
  if (ends.some(([status]) => status !== 0)) process.exit(1);
}

/**
 * This process's environment, with `node` as the Node that other programs find.
 * @param {string} node
 * @returns {NodeJS.ProcessEnv}
 */
export function withNodeOnPath(node) {
  // Windows spells it `Path`, and a child would get whichever of the two came first.
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== 'PATH');
  return { ...Object.fromEntries(others), PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
}

/**
 * Runs npm in `folder`, and returns whether it succeeded. Options that an outer npm passes down are dropped, or under
 * `npm install -g` and `npm pack --dry-run` it would install somewhere else, or not at all.
 * @param {string[]} args
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} env
 */
export function tryNpm(args, folder, env) {
  const own = Object.entries(env).filter(([name]) => !/^npm_config_(global|location|prefix|dry_run|json)$/i.test(name));
  const { status, error } = spawnSync('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd: folder,
    env: Object.fromEntries(own),
    shell: process.platform === 'win32',
    stdio: ['ignore', 2, 2],
  });
  if (error) say(`could not run npm: ${error.message}`);
  return status === 0;
}
