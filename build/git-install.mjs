import { cpSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { manifest, projectRoot } from './shell.mjs';

/**
 * To install from git, npm runs a second npm in a temporary clone. That one inherits `--global`, and leaves a link to
 * the clone where the package is about to be unpacked. It also removes any dependency that was there, which is why
 * package.json bundles SQLite. This replaces the link with an empty folder, so that the package is unpacked in place.
 */
export function mendGlobalGitInstall() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: inSecondNpm } = process.env;
  if (!prefix || inSecondNpm || !/[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(projectRoot)) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', manifest.name);
  try {
    if (realpathSync(place) !== projectRoot) return;
  } catch {
    return;
  }
  unlinkSync(place);
  mkdirSync(place);
  // The pty is too large to bundle, and is missing if it could not be built.
  const pty = join('node_modules', 'node-pty');
  if (existsSync(join(projectRoot, pty))) cpSync(join(projectRoot, pty), join(place, pty), { recursive: true });
}
