// Copies of the user's tool settings without their passwords, so that commands still find the right registry.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../common/paths.ts';
import { looksSecret } from '../common/redactor.ts';
import type { Environment } from '../process/run-program.ts';
import { accessAt, type Boundary, exists, locate } from './boundary.ts';
import { TOOL_SETTINGS } from './home-paths.ts';

const SECRET_SETTING = /(_auth|authIdent|token|password|secret|extraheader|smtppass)\w*["']?\s*[=: ]/i;
const SECRET_ELEMENT = /<(password|passphrase|privateKey)>[^<$]*<\/\1>/g;
const URL_CREDENTIALS = /(?<=:\/\/)(?!git@)[^\s/@$]+@/g;
/** Bundler keeps a host's password under the host's name. */
const BUNDLER_HOST = /^BUNDLE_\w+__\w+: .*:/;

/** A reference such as `${NPM_TOKEN}` stays, since `sandbox.env` decides whether it means anything. */
export function withoutSecrets(text: string): string {
  const isSecret = (line: string): boolean =>
    !/\$\{?\w/.test(line) && (SECRET_SETTING.test(line) || BUNDLER_HOST.test(line) || looksSecret(line));
  return text
    .replace(URL_CREDENTIALS, '')
    .replace(SECRET_ELEMENT, '')
    .split('\n')
    .filter((line) => !isSecret(line))
    .join('\n');
}

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/**
 * Cargo's settings lie beside its cache, which has moved. It also reads `.cargo` in each folder above the project, so
 * only settings that lie elsewhere have to be shown in the new place.
 */
function cargoSettings({ home, folder }: Boundary, env: Environment): string | undefined {
  const cargoHome = env.CARGO_HOME ?? join(home, '.cargo');
  if (cargoHome === join(home, '.cargo') && isWithin(home, folder)) return undefined;
  return ['config.toml', 'config'].map((name) => join(cargoHome, name)).find(exists);
}

/** The files that commands see with other content, each with the file in `folder` that holds it. */
export function replacedSettings(boundary: Boundary, env: Environment, folder: string): Map<string, string> {
  const stored = (text: string): string => {
    const copy = join(folder, createHash('sha256').update(text).digest('hex').slice(0, 16));
    if (!exists(copy)) writeFileSync(copy, text, { mode: 0o444 });
    return copy;
  };
  const named = [env.NPM_CONFIG_USERCONFIG, env.npm_config_userconfig, env.PIP_CONFIG_FILE].flatMap(
    (path) => path ?? [],
  );
  const replaced = new Map<string, string>();
  for (const path of locate([...TOOL_SETTINGS, ...named], env).filter(exists)) {
    const text = accessAt(boundary, path) === 'none' || isWithin(boundary.folder, path) ? '' : textOf(path);
    if (withoutSecrets(text) !== text) replaced.set(path, stored(withoutSecrets(text)));
  }
  const cargo = cargoSettings(boundary, env);
  if (cargo) replaced.set(join(boundary.caches, 'cargo', 'config.toml'), stored(withoutSecrets(textOf(cargo))));
  return replaced;
}
