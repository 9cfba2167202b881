// The tables ignore case, as the file systems of macOS and Windows do. Only build output must match in case.
import { withForwardSlashes } from '../../common/paths.ts';
import { matchesAny, type PatternRow } from './shell/pattern-table.ts';

/** Matched against a file's name alone. */
export const SECRET_NAMES: PatternRow[] = [
  ['.env.local', /^(\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars)$/i],
  ['.npmrc', /^(\.(netrc|npmrc|pypirc|pgpass|git-credentials|htpasswd|vault-token)|_netrc)$/i],
  ['.my.cnf', /^\.(my\.cnf|terraformrc|s3cfg|boto|databrickscfg)$/i],
  ['.bash_history', /^\.\w+_history$/i],
  ['id_ed25519', /^id_(rsa|dsa|ecdsa|ed25519)[^.]*$/i],
  ['server.pem', /^.+\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|p8)$/i],
  ['prod.tfvars', /^.+\.(tfstate|tfvars)$/i],
  ['secrets.yaml', /^\.?(secrets?|credentials?)(\.(json|ya?ml|toml|ini|txt|xml|csv))?$/i],
  ['service-account.json', /^service[-_]?account.*\.json$/i],
  ['kubeconfig', /^(kubeconfig|key(store)?\.properties|auth\.json)$/i],
];

export const SECRET_PATHS: PatternRow[] = [
  ['/home/me/.ssh/config', /\/\.(ssh|aws|gnupg|kube|azure|docker|password-store|secrets|snowsql)(\/|$)/i],
  ['/home/me/.config/gh/hosts.yml', /\/\.config\/(gh|gcloud|hub|op|doctl|rclone)(\/|$)/i],
  ['/home/me/.m2/settings.xml', /\/(\.gradle\/gradle\.properties|\.m2\/settings(-security)?\.xml)(\/|$)/i],
  ['/home/me/.dbt/profiles.yml', /\/(\.dbt\/profiles\.yml|\.terraform\.d\/credentials[^/]*)(\/|$)/i],
  ['/Users/me/Library/Keychains/login', /\/keychains(\/|$)/i],
  [
    'C:/Users/me/AppData/Roaming/GitHub CLI/hosts.yml',
    /(\/Roaming|APPDATA%?)\/(GitHub CLI|gcloud|rclone|gnupg)(\/|$)/i,
  ],
  ['C:/Users/me/AppData/Local/Microsoft/Vault', /\/Microsoft\/(Credentials|Protect|Vault|UserSecrets)(\/|$)/i],
  ['C:/Users/me/PSReadLine/ConsoleHost_history.txt', /\/PSReadLine\/[^/]+_history\.txt$/i],
  ['/etc/shadow', /^(\/private)?\/etc\/g?shadow/i],
  ['/proc/self/environ', /^\/proc\/[^/]+\/environ/i],
];

/** Names such as `.env.example` and `id_rsa.pub`, which are meant to be shared. */
const TEMPLATE = /\.(example|sample|template|dist|pub)$/i;

/** The usual names of certificates and public keys. `cert.pem` is not among them, since it can hold its key too. */
const PUBLIC_PEM =
  /^(([\w.]+[-_.])?(ca|cacerts?|ca[-_](cert|bundle|chain)|rootCA|(full)?chain|pub(lic)?([-_]?key)?))\.pem$/i;

export const AGENT_SETTINGS: PatternRow[] = [
  ['/app/.mcp.json', /\/(\.claude\.json|\.mcp\.json|opencode\.jsonc?|managed-settings\.json)$/i],
  ['/app/.claude/settings.local.json', /\/\.claude(\/(settings[^/]*|hooks(\/.*)?))?$/i],
  ['/home/me/.codex/config.toml', /\/(\.codex|\.copilot|\.gemini|\.opencode|\.config\/opencode)(\/.*)?$/i],
  ['/app/.github/hooks/check.json', /\/\.github\/(hooks|copilot)(\/.*)?$/i],
];

export const RUNS_LATER: PatternRow[] = [
  ['/app/.git/hooks/pre-commit', /\/(\.git|\.husky|\.githooks)(\/|$)/i],
  ['/app/.github/workflows/test.yml', /\/(\.github\/workflows|\.circleci)(\/|$)/i],
  ['/app/.gitlab-ci.yml', /\/(\.gitlab-ci\.yml|Jenkinsfile)$/i],
  ['/home/me/.config/autostart/app.desktop', /\/(LaunchAgents|\.config\/(autostart|systemd|fish|git))(\/|$)/i],
  ['C:/Users/me/Documents/PowerShell/profile.ps1', /(PowerShell\/([\w.]+_)?profile\.ps1$|\/Programs\/Startup(\/|$))/i],
  ['/home/me/.bashrc', /\/(\.(bash|zsh)rc|\.(bash_|z)?profile|\.zshenv|\.gitconfig)$/i],
];

export const DEFINES_COMMANDS: PatternRow[] = [
  ['/app/package.json', /\/(package\.json|composer\.json|deno\.jsonc?)$/i],
  ['/app/Makefile', /\/((GNU)?makefile|[^/]+\.mk|justfile|taskfile\.ya?ml|rakefile)$/i],
  ['/app/tox.ini', /\/(tox\.ini|noxfile\.py)$/i],
  ['/app/.yarnrc.yml', /\/\.(npmrc|yarnrc(\.yml)?|pnpmfile\.cjs|envrc)$/i],
  ['/app/.cargo/config.toml', /\/(\.?mise\.toml|\.cargo\/config(\.toml)?|\.vscode\/tasks\.json)$/i],
  ['/app/gradlew', /\/(gradlew|mvnw)(\.bat|\.cmd)?$/i],
  ['/app/node_modules/.bin/vitest', /\/node_modules\/.*$/i],
];

export const BUILD_OUTPUT: PatternRow[] = [
  ['node_modules', /(^|\/)(node_modules|vendor|deps|Pods|\.?venv)(\/|$)/],
  ['dist/index.js', /(^|\/)(dist|_?build|out|target|bin|obj|DerivedData|generated|gen)(\/|$)/],
  ['cmake-build-debug', /(^|\/)(cmake-build[^/]*|build-[^/]+)(\/|$)/],
  ['_site', /(^|\/)(_?site|public|storybook-static)(\/|$)/],
  ['coverage', /(^|\/)(\.?coverage|htmlcov|\.nyc_output|playwright-report|test-results)(\/|$)/],
  ['tmp', /(^|\/)(te?mp|logs?|\.DS_Store)(\/|$)/],
  ['web/.next', /(^|\/)\.(next|nuxt|output|turbo|vite|svelte-kit|astro|expo|docusaurus)(\/|$)/],
  ['.gradle', /(^|\/)\.(gradle|build|cxx|terraform|tox|dart_tool|ipynb_checkpoints)(\/|$)/],
  ['.pytest_cache', /(^|\/)(__pycache__|\.?([\w.-]+[-_])?cache)(\/|$)/],
  ['src/main.o', /(^|\/)[^/]+\.(egg-info|pyc|o|class|log|tsbuildinfo)(\/|$)/],
];

/** A backslash counts as a separator on every system, since a command can name a path in Windows' style. */
const matchesPath = (table: PatternRow[], path: string): boolean =>
  matchesAny(table, withForwardSlashes(path, 'win32'));

export function isSecret(path: string): boolean {
  const name = path.split(/[/\\]/).at(-1) ?? '';
  return (
    !TEMPLATE.test(name) &&
    ((matchesAny(SECRET_NAMES, name) && !PUBLIC_PEM.test(name)) || matchesPath(SECRET_PATHS, path))
  );
}

/** Files that decide what an agent may do without asking. */
export const isAgentSettings = (path: string): boolean => matchesPath(AGENT_SETTINGS, path);

/** Start-up files, git's own files and CI: what is written there runs later, with nobody asking. */
export const runsLater = (path: string): boolean => matchesPath(RUNS_LATER, path);

/** Files that decide what an allowed command, such as `npm test`, runs. */
export const definesCommands = (path: string): boolean => matchesPath(DEFINES_COMMANDS, path);

/** True for what tools write beside the source and nobody keeps, whether or not git ignores it. */
export const isLitter = (name: string): boolean =>
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\*\.py[co]|\.DS_Store)$/.test(name);

/** True if its name suggests that a build or an install would create it again. */
export const isBuildOutput = (path: string): boolean => matchesPath(BUILD_OUTPUT, path);
