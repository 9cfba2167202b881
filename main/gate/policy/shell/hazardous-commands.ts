import type { PatternRow } from './pattern-table.ts';

export interface HazardousCommands {
  /** What the person is told. */
  text: string;
  /** Each pattern is matched against the program's name and its arguments, joined by spaces. */
  rows: PatternRow[];
}

const CLOUD_TOOLS = [
  'aws|gcloud|gsutil|az|doctl|hcloud|fly(ctl)?|heroku|vercel|netlify|firebase|wrangler|supabase|railway',
  'eksctl|kubectl|oc|helm|argocd|flux|kind|minikube',
  'bq|gh|glab|vault|consul|nomad|rclone|s3cmd|mc',
].join('|');
const CLOUD_DELETES =
  'delete|destroy|terminate|uninstall|purge|drain|rm|rb|reset|deregister|batch-delete|schedule-key-deletion';
const PACKAGE_TOOLS =
  'npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|flit|hatch|pdm|vsce|ovsx|deno|jsr|expo|dart|flutter|mix|buf';
/** By their own names, and by those of their packages. */
const AGENTS = 'claude(-code)?|codex|copilot|gemini(-cli)?|opencode(-ai)?';
const AGENT_PARTS = 'config|mcp|plugins?|marketplace|extensions?|features|hooks';
const AGENT_CHANGES = 'add|set|i|install|link|enable|update|upgrade|migrate|remove|rm|unset|uninstall|disable|reset';
/** An infrastructure tool with the flags that can come before its subcommand. */
const INFRASTRUCTURE = String.raw`^(terraform|tofu|terragrunt|pulumi|cdk|serverless|sls|sam)( -\S+| run-all)*`;

const pattern = (text: TemplateStringsArray, ...parts: string[]): RegExp => new RegExp(String.raw(text, ...parts));

export const HAZARDOUS_COMMANDS: HazardousCommands[] = [
  {
    text: "Runs with an administrator's rights.",
    rows: [['sudo make install', /^(sudo|doas|su|pkexec|run0|runas)( |$)/]],
  },
  {
    text: 'Widens who may do what on this machine.',
    rows: [
      ['chmod u+s tool', /^chmod .*(\+s|\b[2467]7\d\d\b)/],
      ['chmod 777 uploads', /^chmod .*(\b0?777\b|[ao]\+r?w)/],
      ['chown root tool', /^(chown|setcap|visudo|usermod|useradd|passwd|chroot|nsenter)( |$)/],
    ],
  },
  {
    text: 'Gives a container the run of this machine.',
    rows: [
      ['docker run --privileged alpine', /^(docker|podman) .*(--privileged|--pid[= ]host|docker\.sock)/],
      ['docker run -v /:/host alpine', /^(docker|podman) .*(-v|--volume)[= ]\/:/],
    ],
  },
  {
    text: 'Destroys data or stops this machine.',
    rows: [
      ['mkfs.ext4 /dev/sdb1', /^(mkfs|fdisk|parted|wipefs|shred)\b/],
      ['shutdown now', /^(shutdown|reboot|halt)\b/],
      ['diskutil eraseDisk APFS Empty disk2', /^diskutil (erase|partition)/],
    ],
  },
  {
    text: 'Prints the environment, with any secrets in it.',
    rows: [['printenv', /^(env|printenv|set|export( -p)?|declare -[px]+)$/]],
  },
  {
    text: 'Prints a secret.',
    rows: [
      ['gh auth token', /^gh auth (token|status .*(-t|--show-token))/],
      ['gcloud auth print-access-token', /^gcloud .*(print-\w+-token|secrets versions access)/],
      ['az account get-access-token', /^az .*(keyvault secret (show|download)|get-access-token|keys list)/],
      ['aws secretsmanager get-secret-value', /^aws .*(get-secret-value|--with-decryption)/],
      ['aws configure export-credentials', /^aws .*configure (get|export-credentials)/],
      ['aws ecr get-login-password', /^aws .*(get-login-password|get-session-token|create-access-key)/],
      ['kubectl get secret db -o yaml', /^(kubectl|oc) .*get secrets?\b.* (-o|--output)/],
      ['kubectl config view --raw', /^(kubectl|oc) .*config view .*--raw/],
      ['vault kv get app/db', /^vault (kv get|read)/],
      ['op item get database', /^(op (read|item get)|pass show|secret-tool lookup)/],
      ['security find-generic-password', /^security (find-\w+-password|dump-keychain|export)/],
      ['gpg --export-secret-keys', /^gpg .*--export-secret/],
      ['sops -d values.yaml', /^sops .*(-d|decrypt)/],
      ['ansible-vault view vars.yml', /^ansible-vault (view|decrypt)/],
      ['heroku config', /^(heroku (config|auth:token)|doppler secrets|vercel env pull)/],
      ['npm token list', /^npm (token|config get .*auth)/],
      ['rails credentials:show', /^rails .*credentials(:show|:edit|\.)/],
      ['terraform state pull', /^(terraform|tofu) .*(state pull|output .*-(raw|json))/],
    ],
  },
  {
    text: 'Sends a secret.',
    rows: [['gh secret set DEPLOY', /^(gh|wrangler|fly(ctl)?) secrets? (set|put|import)/]],
  },
  {
    text: 'Publishes a package.',
    rows: [
      ['npm publish', pattern`^(${PACKAGE_TOOLS})( \S+){0,4} ((un)?publish|deprecate|yank|dist-tag (add|rm))( |$)`],
      ['twine upload app.whl', /^twine upload/],
      ['gem push app.gem', /^(gem (push|yank)|pod (trunk|repo) push|(dotnet )?nuget push|helm push)/],
      ['goreleaser release', /^goreleaser( release|$)/],
      ['semantic-release', /^(semantic-release|release-it|np( |$)|cargo release|rake release)/],
    ],
  },
  {
    text: 'Publishes a release.',
    rows: [
      ['docker push shop/web', /^(docker|podman)( image| compose| manifest)? push/],
      ['docker buildx build --push .', /^docker .*build .*--push/],
      ['gh release create v1', /^(gh|glab) release (create|upload|edit)/],
      ['gh repo create shop --public', /^(gh|glab) (repo (create|edit) .*public|gist create)/],
      ['mvn deploy', /^mvnw? .*\b(deploy|release:perform)/],
      ['gradle publish', /^gradlew? .*\b(publish(?!\w*ToMavenLocal)|upload|closeAndRelease|jib( |$))/],
      ['eas submit', /^eas (submit|update)/],
      ['fastlane ios beta', /^fastlane .*(release|deploy|beta|deliver|pilot|supply|upload|testflight)/],
      ['xcrun notarytool submit app.zip', /^xcrun (altool|notarytool)/],
      ['mkdocs gh-deploy', /^(mkdocs gh-deploy|gh-pages|mike deploy .*(-p|--push))/],
    ],
  },
  {
    text: 'Deploys or publishes.',
    rows: [
      ['vercel --prod', /^(vercel|netlify) .*--prod/],
      ['firebase deploy', /^(firebase|wrangler( pages)?|fly(ctl)?|serverless|sls|cdk|sam|kamal|docusaurus) deploy/],
      ['gcloud run deploy', /^(gcloud|cap) \w+ deploy/],
      ['npm run deploy', /^(npm|pnpm|yarn|bun|make|just)( run)? (deploy|release|publish)\b/],
    ],
  },
  {
    text: 'Changes or destroys cloud resources.',
    rows: [
      ['terraform apply', pattern`${INFRASTRUCTURE} (destroy|apply|up|remove|delete|taint|force-unlock)( |$)`],
      ['pulumi stack rm dev', pattern`${INFRASTRUCTURE} (state|stack|workspace) (rm|delete|push)( |$)`],
    ],
  },
  {
    text: 'Destroys remote resources.',
    rows: [
      [
        'kubectl delete pod web',
        pattern`^(?!gh (search|\w+ list) )(${CLOUD_TOOLS})( \S+){0,8}? (\w+:)*(${CLOUD_DELETES})([- :]|$)`,
      ],
    ],
  },
  {
    text: 'Deletes what is at the other end.',
    rows: [
      ['rsync -a --delete site/ web:site/', /^(aws s3|gsutil|rclone|rsync|gcloud storage) .*--del(ete)?\b/],
      ['gsutil rsync -d site gs://site', /^gsutil .*rsync .*-d\b/],
      ['rclone sync site remote:site', /^rclone sync/],
      ['kubectl scale deploy/web --replicas=0', /^kubectl .*(--replicas[= ]0|replace .*--force|--prune)/],
      ['curl -X DELETE example.com/users/1', /^(curl|wget|\S+ api) (.* )?(-X ?|--request[= ]|--method[= ])DELETE/i],
    ],
  },
  {
    text: "Deletes containers' data.",
    rows: [
      ['docker compose down -v', /^(docker|podman)(-| )compose .*down .*(-v\b|--volumes)/],
      ['docker volume prune', /^(docker|podman)(-| )(volume (rm|prune)|system prune)/],
    ],
  },
  {
    text: 'Destroys data in a database.',
    rows: [
      ['dropdb shop', /^(dropdb|dropuser)( |$)/],
      ['mysqladmin drop shop', /^mysqladmin .*drop/],
      ['pg_restore --clean shop.dump', /^pg_restore .*(--clean|-c\b)/],
      ['mongorestore --drop', /^mongorestore .*--drop/],
      ['rails db:drop', /\bdb:(drop|reset|purge|wipe|truncate_all|rollback)/],
      ['rails db:schema:load', /\bdb:(schema:load|migrate:(reset|down)|seed:replant)/],
      ['php artisan migrate:fresh', /\bmigrate[: ](reset|fresh|refresh)/],
      ['mix ecto.drop', /\b(ecto\.(drop|reset)|schema:drop|database drop)/],
      ['prisma db push --force-reset', /^prisma db push .*(--force-reset|--accept-data-loss)/],
      ['python manage.py flush', /manage\.py (flush|reset_db|migrate \w+ zero)/],
      ['alembic downgrade base', /^alembic .*downgrade/],
      ['flyway clean', /^(flyway .*clean|gradlew? .*flywayClean)/],
      ['liquibase drop-all', /^liquibase .*drop-?[aA]ll/],
      ['goose down', /^(migrate|goose|dbmate) .*\b(drop|down|reset)/],
      ['redis-cli del cart', /^redis-cli .*\b(del|unlink|DEL|UNLINK)\b/],
      ['dbt run --full-refresh', /^dbt .*--full-refresh/],
      ['kafka-topics.sh --delete --topic orders', /^kafka-topics\S* .*--delete/],
    ],
  },
  {
    text: 'Installs or configures software outside the repository.',
    rows: [
      [
        'npm install -g typescript',
        /^(npm|pnpm|bun) (?=.*( -g|--global)( |$))(?=.*\b(i|install|add|update|uninstall|rm|remove)\b)/,
      ],
      ['yarn global add typescript', /^(npm|pnpm|yarn) (link$|config set|global add)/],
      ['pip install --user black', /^pip3? (install .*(--user|--break-system-packages)|config set)/],
      ['pipx install black', /^(pipx (un)?install|uv tool install)/],
      ['cargo install ripgrep', /^(cargo install|go (install|env -w)|gem install)/],
      ['brew install jq', /^(brew|apt(-get)?|dnf|yum|apk|snap) (install|add|remove|uninstall|upgrade|purge)/],
    ],
  },
  {
    text: 'Changes what runs later without asking.',
    rows: [
      ['crontab jobs.txt', /^crontab(?! -l)( |$)/],
      ['launchctl load job.plist', /^(launchctl (load|bootstrap|submit)|defaults write)( |$)/],
      ['systemctl enable web', /^systemctl .*(enable|disable|stop|restart|mask)( |$)/],
      ['pre-commit install', /^((pre-commit|lefthook) (un)?install|husky)( |$)/],
    ],
  },
  {
    text: 'Runs or sets up an agent outside the gate.',
    rows: [
      ['codex --yolo', pattern`^(${AGENTS}) .*(--dangerously|--yolo|--full-auto|bypassPermissions|danger-full-access)`],
      ['copilot --allow-tool shell', pattern`^(${AGENTS})( \S+)* --allow(-all|-tool|-url|ed-?[tT]ools)`],
      [
        'claude --permission-mode acceptEdits',
        pattern`^(${AGENTS})( \S+)* (--(permission|approval)-mode[= ](?!plan|default)|(-a|--ask-for-approval)[= ]never)`,
      ],
      ['claude mcp add files', pattern`^(${AGENTS})( \S+)* (${AGENT_PARTS}) (${AGENT_CHANGES})([- ]|$)`],
    ],
  },
];

const EXAMPLE_PROGRAMS = new Set(
  HAZARDOUS_COMMANDS.flatMap(({ rows }) => rows.map(([example]) => example.split(' ')[0])),
);

/** Whether the table has a row about this program. */
export const isHazardousProgram = (name: string): boolean => EXAMPLE_PROGRAMS.has(name);

/** Statements and method calls that destroy data, in any case. */
export const DESTRUCTIVE_QUERIES: PatternRow[] = [
  ['DROP TABLE users', /\bdrop\s+(table|database|schema|index|view|user|role|column|keyspace|owned|materialized)/i],
  ['TRUNCATE users', /\btruncate\s+\w/i],
  ['DELETE FROM users', /\bdelete\s+from/i],
  ['UPDATE users SET admin = 1', /\bupdate\s+\S{1,200}\s+set/i],
  ['ALTER TABLE users DROP email', /\balter\s+table\s+\S{1,200}\s+drop/i],
  ['FLUSHALL', /\bflush(all|db)/i],
  ['db.dropDatabase()', /\b(dropDatabase|deleteMany)/i],
  ['User.destroy_all', /\b(destroy|delete|update)_all/i],
  ['db.users.drop()', /\.(drop|remove)\(/i],
];
