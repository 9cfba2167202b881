// Everything in build/ is plain JavaScript without dependencies: it runs on Node 20, before `npm ci`.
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
 * Installs into `folder`, even when this script was started by `npm install -g` or `npm pack --dry-run`.
 * @param {string[]} args
 * @param {string} folder
 * @param {NodeJS.ProcessEnv} env
 */
export function npm(args, folder, env) {
  const own = Object.entries(env).filter(([name]) => !/^npm_config_(global|location|prefix|dry_run|json)$/i.test(name));
  const options = { cwd: folder, env: Object.fromEntries(own), shell: process.platform === 'win32' };
  run('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], { ...options, stdio: ['ignore', 2, 2] });
}
