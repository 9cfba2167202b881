// The environment of a contained command: no secrets, caches of its own, and the proxy as its way to the network.
import { delimiter, isAbsolute, join } from 'node:path';
import { looksSecret } from '../common/redactor.ts';
import type { Environment } from '../process/run-program.ts';
import { accessAt, type Boundary, exists } from './boundary.ts';

const SECRET_NAME =
  /TOKEN(?!IZER)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|WEBHOOK|APIKEY|AUTHORIZATION|CONNECTION_?STRING|(^|_)(KEYS?|PASS|PAT|AUTH|DSN|JWT|BEARER|HEADERS|PRIVATE)(_|$)|.PWD$|^(OP|BW)_SESSION/i;
const NOT_SECRET = /^(OLDPWD|GIT_CONFIG_KEY_\d+)$/;

/** These lead to sockets that a command cannot reach, or to settings that would take it past the proxy. */
const HOST_ONLY =
  /^(SSH_AGENT_PID|GPG_AGENT_INFO|DBUS_SESSION_BUS_ADDRESS|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|TMUX|\w*ASKPASS|ALL_PROXY|OPENCODE_CONFIG_CONTENT)$/i;
/** These hold the values of other variables, secret or not, in packed form. */
const PACKED = /^(DIRENV_DIFF|__MISE_(DIFF|SESSION))$/;

/** Each tool's variable for its cache, and the folder that it gets among the repository's caches. */
const CACHES: Environment = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  PNPM_HOME: 'pnpm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-global',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  UV_TOOL_DIR: 'uv-tools',
  POETRY_CACHE_DIR: 'poetry',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
  COMPOSER_CACHE_DIR: 'composer',
  BUNDLE_USER_CACHE: 'bundler',
  GEM_SPEC_CACHE: 'gem-specs',
  PUB_CACHE: 'pub',
  CCACHE_DIR: 'ccache',
};

/** Large downloads in the usual cache folder, which commands go on reading from there. */
const INSTALLED_IN_CACHE: Environment = { PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright', CYPRESS_CACHE_FOLDER: 'Cypress' };

/** A download must survive the wait for the person's answer. */
const WAIT_SECONDS = 1800;
const PATIENCE: Environment = {
  npm_config_fetch_timeout: `${WAIT_SECONDS}000`,
  YARN_HTTP_TIMEOUT: `${WAIT_SECONDS}000`,
  PIP_DEFAULT_TIMEOUT: `${WAIT_SECONDS}`,
  POETRY_REQUESTS_TIMEOUT: `${WAIT_SECONDS}`,
  UV_HTTP_TIMEOUT: `${WAIT_SECONDS}`,
  UV_HTTP_CONNECT_TIMEOUT: `${WAIT_SECONDS}`,
  CARGO_HTTP_TIMEOUT: `${WAIT_SECONDS}`,
  BUNDLE_TIMEOUT: `${WAIT_SECONDS}`,
};

/** Each would ask about a host that the work does not need. */
const NO_CALLING_HOME: Environment = {
  npm_config_update_notifier: 'false',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
};

const PROXY_VARIABLES = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy', 'npm_config_proxy', 'npm_config_https_proxy'],
  ...['YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY', 'CARGO_HTTP_PROXY'],
];
const LOOPBACK = 'localhost,127.0.0.1,::1,0.0.0.0';

/** The names of the variables that a command does not get. `passed` is `sandbox.env`. */
export function withheldVariables(env: Environment, passed: string[]): string[] {
  const withheld = ([name, value]: [string, string]): boolean =>
    HOST_ONLY.test(name) ||
    PACKED.test(name) ||
    (!NOT_SECRET.test(name) && SECRET_NAME.test(name)) ||
    looksSecret(value);
  return Object.entries(env)
    .filter(withheld)
    .map(([name]) => name)
    .filter((name) => !passed.includes(name));
}

const mapValues = (record: Environment, map: (value: string) => string): Environment =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));

export function containedVariables(
  env: Environment,
  { home, caches }: Boundary,
  proxy: URL,
  temp: string,
): Environment {
  const usualCache = env.XDG_CACHE_HOME ?? join(home, '.cache');
  const installed = Object.entries(mapValues(INSTALLED_IN_CACHE, (name) => join(usualCache, name))).filter(
    ([name, path]) => env[name] === undefined && exists(path),
  );
  const javaProxy = ['http', 'https']
    .map((scheme) => `-D${scheme}.proxyHost=${proxy.hostname} -D${scheme}.proxyPort=${proxy.port}`)
    .join(' ');
  const added = (name: string, options: string): string => `${env[name] ?? ''} ${options}`.trim();
  return {
    ...mapValues(CACHES, (name) => join(caches, name)),
    ...Object.fromEntries(installed),
    ...PATIENCE,
    ...NO_CALLING_HOME,
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, proxy.href.replace(/\/$/, '')])),
    NO_PROXY: LOOPBACK,
    no_proxy: LOOPBACK,
    npm_config_noproxy: LOOPBACK,
    NODE_USE_ENV_PROXY: '1',
    GIT_HTTP_PROXY_AUTHMETHOD: 'basic',
    GRADLE_OPTS: added('GRADLE_OPTS', javaProxy),
    MAVEN_OPTS: added('MAVEN_OPTS', `${javaProxy} -Dmaven.repo.local=${join(caches, 'maven')}`),
    TMPDIR: temp,
    GATEHOUSE_SANDBOX: '1',
  };
}

/** The agent and the shim start outside, in the working folder. They must load no library that a command can write. */
export function withTrustedLibraries(env: Environment, boundary: Boundary): Environment {
  if (env.LD_LIBRARY_PATH === undefined) return env;
  const trusted = (folder: string): boolean => isAbsolute(folder) && accessAt(boundary, folder) !== 'write';
  return { ...env, LD_LIBRARY_PATH: env.LD_LIBRARY_PATH.split(delimiter).filter(trusted).join(delimiter) };
}
