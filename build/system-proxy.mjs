// The system's proxy, for the scripts that run before there is an Electron to ask.
import { spawnSync } from 'node:child_process';

/** @typedef {(program: string, ...args: string[]) => string} Ask */

/** @type {Ask} */
const outputOf = (program, ...args) =>
  spawnSync(program, args, { encoding: 'utf8', timeout: 15_000, windowsHide: true }).stdout?.trim() ?? '';

/** @param {Ask} ask */
function onMac(ask) {
  const listing = ask('scutil', '--proxy');
  /** @param {string} key */
  const value = (key) => new RegExp(`^  ${key} : (.+)$`, 'm').exec(listing)?.[1];
  return value('HTTPSEnable') === '1' ? `http://${value('HTTPSProxy')}:${value('HTTPSPort')}` : undefined;
}

/**
 * .NET also runs the system's proxy script. For a direct connection, it answers with the address itself.
 * @param {Ask} ask
 * @param {string} origin
 */
function onWindows(ask, origin) {
  const script = `[Net.WebRequest]::GetSystemWebProxy().GetProxy('${origin.replaceAll("'", "''")}').AbsoluteUri`;
  const answer = ask('powershell.exe', '-NoProfile', '-NonInteractive', '-Command', script).replace(/\/$/, '');
  return /^https?:\/\/\S+$/.test(answer) && answer !== origin ? answer : undefined;
}

/** @param {Ask} ask */
function onGnome(ask) {
  /** @type {(schema: string, key: string) => string} */
  const value = (schema, key) => ask('gsettings', 'get', `org.gnome.system.${schema}`, key).replaceAll("'", '');
  const host = value('proxy', 'mode') === 'manual' && value('proxy.https', 'host').replace(/^\w+:\/\//, '');
  return host ? `http://${host}:${value('proxy.https', 'port')}` : undefined;
}

/**
 * @param {string} url
 * @returns {string | undefined}
 */
export function systemProxy(url, platform = process.platform, ask = outputOf) {
  if (platform === 'darwin') return onMac(ask);
  if (platform === 'win32') return URL.canParse(url) ? onWindows(ask, new URL(url).origin) : undefined;
  return onGnome(ask);
}

/**
 * The variables with which Node's `fetch` takes the user's proxy, npm's or the system's, and trusts what they trust.
 * @param {string} url
 * @returns {NodeJS.ProcessEnv}
 */
export function networkVariables(url, env = process.env, system = systemProxy) {
  /** @param {string[]} names */
  const first = (...names) => names.map((name) => env[name]?.trim()).find(Boolean);
  const written =
    first('HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy', 'npm_config_https_proxy', 'npm_config_proxy') ??
    first('ALL_PROXY', 'all_proxy') ??
    system(url);
  const named = written && (written.includes('://') ? written : `http://${written}`);
  const proxy = named && /^https?:/.test(named) ? named : undefined;
  const direct = [first('NO_PROXY', 'no_proxy', 'npm_config_noproxy') ?? [], 'localhost', '127.0.0.1'].flat();
  const exceptions = direct.includes('*') ? '*' : direct.join();
  return {
    NODE_USE_SYSTEM_CA: '1',
    NODE_EXTRA_CA_CERTS: first('NODE_EXTRA_CA_CERTS', 'npm_config_cafile'),
    NODE_USE_ENV_PROXY: proxy && '1',
    ...Object.fromEntries(['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'].map((name) => [name, proxy])),
    NO_PROXY: exceptions,
    no_proxy: exceptions,
  };
}
