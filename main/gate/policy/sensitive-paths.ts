// All of these ignore case, as the file systems of macOS and Windows do.

const SECRET_NAME =
  /^(\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars|\.(netrc|npmrc|pypirc|pgpass|git-credentials|htpasswd|vault-token)|_netrc|id_(rsa|dsa|ecdsa|ed25519)[^.]*|.+\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|p8|tfstate|tfvars)|\.?(secrets?|credentials?)(\.(json|ya?ml|toml|ini|txt|xml|csv))?|service[-_]?account.*\.json|kubeconfig|key(store)?\.properties|\.(\w+_history|my\.cnf|terraformrc|s3cfg|boto|databrickscfg)|auth\.json)$/i;
const SECRET_FOLDER =
  /\/(\.(ssh|aws|gnupg|kube|azure|docker|password-store|secrets)|\.config\/(gh|gcloud|hub|op|doctl|rclone)|\.gradle\/gradle\.properties|\.m2\/settings(-security)?\.xml|\.dbt\/profiles\.yml|\.terraform\.d\/credentials[^/]*|\.snowsql|keychains)(\/|$)|^\/(etc\/g?shadow|proc\/[^/]+\/environ)/i;
const TEMPLATE = /\.(example|sample|template|dist|pub)$/i;
const AGENT_SETTINGS =
  /\/(\.claude\.json|\.mcp\.json|opencode\.jsonc?|managed-settings\.json|\.claude(\/(settings[^/]*|hooks(\/.*)?))?|(\.codex|\.copilot|\.gemini|\.opencode|\.config\/opencode|\.github\/(hooks|copilot))(\/.*)?)$/i;
const RUNS_LATER =
  /\/(\.git|\.husky|\.githooks|\.github\/workflows|\.circleci|LaunchAgents|\.config\/(autostart|systemd|fish|git))(\/|$)|\/(\.(bash|zsh)rc|\.(bash_|z)?profile|\.zshenv|\.gitconfig|\.gitlab-ci\.yml|Jenkinsfile)$/i;

const slashed = (path: string): string => path.replaceAll('\\', '/');

export function isSecret(path: string): boolean {
  const name = slashed(path).split('/').at(-1) ?? '';
  return !TEMPLATE.test(name) && (SECRET_NAME.test(name) || SECRET_FOLDER.test(slashed(path)));
}

/** Files that decide what an agent may do unasked. */
export const isAgentSettings = (path: string): boolean => AGENT_SETTINGS.test(slashed(path));

/** Start-up files, git's own files and CI: what is written there runs later, with nobody asking. */
export const runsLater = (path: string): boolean => RUNS_LATER.test(slashed(path));

const DEFINES_COMMANDS =
  /\/(package\.json|composer\.json|deno\.jsonc?|(GNU)?makefile|[^/]+\.mk|justfile|taskfile\.ya?ml|rakefile|tox\.ini|noxfile\.py|\.(npmrc|yarnrc(\.yml)?|pnpmfile\.cjs|envrc)|\.?mise\.toml|\.cargo\/config(\.toml)?|\.vscode\/tasks\.json|gradlew|mvnw|node_modules\/.*)$/i;
const BUILD_OUTPUT =
  /(^|\/)(node_modules|dist|_?build|out|target|bin|obj|coverage|htmlcov|vendor|deps|Pods|DerivedData|_?site|public|te?mp|logs?|generated|gen|cmake-build[^/]*|build-[^/]+|storybook-static|playwright-report|test-results|__pycache__|venv|\.(venv|next|nuxt|output|turbo|vite|svelte-kit|astro|expo|gradle|build|cxx|terraform|tox|nyc_output|docusaurus|dart_tool|coverage|DS_Store|ipynb_checkpoints)|\.?([\w.-]+[-_])?cache|[^/]+\.(egg-info|pyc|o|class|log|tsbuildinfo))(\/|$)/;

/** Files that decide what an allowed command, such as `npm test`, runs. */
export const definesCommands = (path: string): boolean => DEFINES_COMMANDS.test(slashed(path));

/** By its name, something that a build or an install makes again. */
export const isBuildOutput = (path: string): boolean => BUILD_OUTPUT.test(slashed(path));
