// What the sandbox does with the places that it knows in a home folder. `~/` is home, as in a rule.

const KEYS = [
  ...['~/.ssh', '~/.gnupg', '~/.password-store', '~/.pki', '~/.secrets', '~/.age', '~/.config/age', '~/.config/sops'],
  ...['~/.local/share/keyrings', '~/.local/share/kwalletd', '~/Library/Keychains', '~/.Xauthority'],
  ...['~/.1password', '~/.config/op', '~/.config/1Password', '~/.config/Bitwarden', '~/.config/Bitwarden CLI'],
];

const CREDENTIALS = [
  ...['~/.aws', '~/.azure', '~/.config/gcloud', '~/.gsutil', '~/.boto', '~/.oci', '~/.s3cfg', '~/.config/doctl'],
  ...['~/.kube', '~/.docker/config.json', '~/.config/containers/auth.json', '~/.config/helm', '~/.config/rclone'],
  ...['~/.terraformrc', '~/.terraform.d/credentials.tfrc.json', '~/.pulumi/credentials.json', '~/.vault-token'],
  ...['~/.fly/config.yml', '~/.config/netlify', '~/.local/share/com.vercel.cli', '~/.wrangler', '~/.config/.wrangler'],
  ...['~/.config/gh', '~/.config/hub', '~/.config/glab-cli', '~/.git-credentials', '~/.config/git/credentials'],
  ...['~/.netrc', '~/.pgpass', '~/.my.cnf', '~/.snowsql', '~/.databrickscfg', '~/.dbt/profiles.yml', '~/.env'],
  ...['~/.pypirc', '~/.config/pypoetry/auth.toml', '~/.local/share/uv/credentials', '~/.gem/credentials'],
  ...['~/.cargo/credentials', '~/.cargo/credentials.toml', '~/.composer/auth.json', '~/.config/composer/auth.json'],
  ...['~/.m2/settings-security.xml', '~/.gradle/gradle.properties', '~/.cache/huggingface/token'],
  ...['~/.config/configstore', '~/.config/stripe', '~/.kaggle', '~/.sentryclirc'],
];

const BROWSERS_AND_MAIL = [
  ...['~/.mozilla', '~/.config/mozilla', '~/.librewolf', '~/.thunderbird', '~/.var/app'],
  ...['~/.config/google-chrome', '~/.config/chromium', '~/.config/BraveSoftware', '~/.config/microsoft-edge'],
  ...['~/.config/vivaldi', '~/.config/opera', '~/snap/firefox', '~/snap/chromium', '~/snap/thunderbird'],
  ...['~/.config/Slack', '~/.config/discord', '~/.config/Signal', '~/.config/Code/User', '~/.config/Cursor/User'],
  ...['~/Library/Application Support', '~/Library/Containers', '~/Library/Group Containers'],
  ...['~/Library/Cookies', '~/Library/Safari', '~/Library/Mail', '~/Library/Messages'],
];

const SIGN_INS = ['~/.claude.json', '~/.config/github-copilot', '~/.config/anthropic'];

const PERSONAL = [
  ...['~/Documents', '~/Desktop', '~/Downloads', '~/Pictures', '~/Music', '~/Movies', '~/Videos'],
  ...['~/Dropbox', '~/OneDrive', '~/Google Drive', '~/Nextcloud', '~/.local/share/Trash', '~/.Trash'],
  ...['~/Library/Mobile Documents', '~/Library/CloudStorage'],
];

const HISTORY = [
  ...['~/.bash_history', '~/.zsh_history', '~/.local/share/fish', '~/.local/share/atuin'],
  ...['~/.python_history', '~/.node_repl_history', '~/.psql_history', '~/.mysql_history'],
];

const SYSTEM = ['/run/user', '/run/secrets', '/etc/shadow', '/etc/shadow-', '/etc/gshadow', '/etc/ssl/private'];

export const HIDDEN = [...KEYS, ...CREDENTIALS, ...BROWSERS_AND_MAIL, ...SIGN_INS, ...PERSONAL, ...HISTORY, ...SYSTEM];

/** People export their tokens here, and a login shell in the sandbox would set them again. */
export const SHELL_START_UP = [
  ...['~/.profile', '~/.bash_profile', '~/.bash_login', '~/.bashrc'],
  ...['~/.zshenv', '~/.zprofile', '~/.zshrc', '~/.config/fish'],
];

/** Agents' own folders, which hold their sign-ins and conversations. Some can be moved by a variable. */
export const AGENT_FOLDERS: { path: string; variable?: string }[] = [
  { path: '~/.claude', variable: 'CLAUDE_CONFIG_DIR' },
  { path: '~/.codex', variable: 'CODEX_HOME' },
  { path: '~/.copilot', variable: 'COPILOT_HOME' },
  { path: '~/.gemini' },
  { path: '~/.config/opencode' },
  { path: '~/.local/share/opencode' },
];

/** What commands need from an agent's folder: its programs, its skills' scripts and the output that it saved. */
export const READABLE_IN_AGENT_FOLDERS = [
  ...['bin', 'local', 'packages', 'pkg', 'tmp/arg0'],
  ...['skills', 'plugins', 'shell-snapshots', 'tool-output'],
];

/** Files that name a registry and can also hold its password. Commands see a copy without the password. */
export const TOOL_SETTINGS = [
  ...['~/.npmrc', '~/.yarnrc', '~/.yarnrc.yml', '~/.bunfig.toml', '~/.config/pnpm/rc'],
  ...['~/.pip/pip.conf', '~/.config/pip/pip.conf', '~/.config/uv/uv.toml', '~/.condarc'],
  ...['~/.cargo/config.toml', '~/.m2/settings.xml', '~/.bundle/config', '~/.gitconfig', '~/.config/git/config'],
];
