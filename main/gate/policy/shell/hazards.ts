import type { RiskReason } from '../../../../shared/action.ts';
import { INTERPRETER } from './file-use.ts';
import { gitHazard } from './git-hazards.ts';
import type { Invocation } from './line.ts';
import { Options, programOf } from './options.ts';
import type { Word } from './words.ts';
import { SHELL } from './wrappers.ts';

export const SECRET_WORD = /secret|token|passw(or)?d|credential|api_?-?key|private_?key|access_?key|_key\b|_pat\b/i;
export const DOWNLOADER = /^(curl|wget|fetch|http|https|aria2c)$/;
export const DESTRUCTIVE_SQL =
  /\b(drop\s+(table|database|schema|index|view|user|role|column|keyspace|owned|materialized)|truncate\s+\w|delete\s+from|update\s+\S+\s+set|alter\s+table\s+\S+\s+drop|flush(all|db)|dropDatabase|deleteMany|(destroy|delete|update)_all)|\.(drop|remove)\(/i;

const DATABASE_CLIENT =
  /^(psql|pgcli|mysql|mariadb|sqlite3|duckdb|mongo(sh)?|redis-cli|valkey-cli|clickhouse(-client)?|cqlsh|sqlcmd|snowsql|bq|cockroach|rails|wrangler|supabase|turso|prisma|manage\.py)$/;
const CLOUD =
  'aws|gcloud|gsutil|az|doctl|hcloud|fly(ctl)?|heroku|vercel|netlify|firebase|wrangler|supabase|railway|eksctl|kubectl|oc|helm|argocd|flux|kind|minikube|bq|gh|glab|vault|consul|nomad|rclone|s3cmd|mc';
const NOT_FOR_REAL = / (--dry-run(=client|=server)?|--dryrun|--help|--snapshot)( |$)/;

/** Each pattern is matched against the program's name and its arguments, joined by spaces. */
const PATTERNS: [RegExp, string][] = [
  [/^(sudo|doas|su|pkexec|run0|runas)( |$)/, "Runs with an administrator's rights."],
  [
    /^chmod .*(\+s|\b[2467]7\d\d\b|\b0?777\b|[ao]\+r?w)|^(chown|setcap|visudo|usermod|useradd|passwd|chroot|nsenter)( |$)/,
    'Widens who may do what on this machine.',
  ],
  [
    /^(docker|podman) .*(--privileged|--pid[= ]host|docker\.sock|(-v|--volume)[= ]\/:)/,
    'Gives a container the run of this machine.',
  ],
  [
    /^(mkfs|fdisk|parted|wipefs|shred|shutdown|reboot|halt)\b|^diskutil (erase|partition)/,
    'Destroys data or stops this machine.',
  ],
  [/^(env|printenv|set|export( -p)?|declare -[px]+)$/, 'Prints the environment, with any secrets in it.'],
  [
    /^gh auth (token|status .*(-t|--show-token))|^gcloud .*(print-\w+-token|secrets versions access)|^az .*(keyvault secret (show|download)|get-access-token|keys list)/,
    'Prints a secret.',
  ],
  [
    /^aws .*(get-secret-value|--with-decryption|configure (get|export-credentials)|get-login-password|get-session-token|create-access-key)|^(kubectl|oc) .*(get secrets?\b.* (-o|--output)|config view .*--raw)/,
    'Prints a secret.',
  ],
  [
    /^(vault (kv get|read)|op (read|item get)|pass show|security (find-\w+-password|dump-keychain|export)|secret-tool lookup|gpg .*--export-secret|sops .*(-d|decrypt)|heroku (config|auth:token)|doppler secrets|vercel env pull|npm token|ansible-vault (view|decrypt))|^rails .*credentials(:show|:edit|\.)|^(terraform|tofu) .*(state pull|output .*-(raw|json))|^npm config get .*auth/,
    'Prints a secret.',
  ],
  [/^(gh|wrangler|fly(ctl)?) secrets? (set|put|import)/, 'Sends a secret.'],
  [
    /^(npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|flit|hatch|pdm|vsce|ovsx|deno|jsr|expo|dart|flutter|mix|buf)( \S+){0,4} ((un)?publish|deprecate|yank|dist-tag (add|rm))( |$)|^(twine upload|gem (push|yank)|pod (trunk|repo) push|(dotnet )?nuget push|helm push|goreleaser( release|$)|semantic-release|release-it|np( |$)|cargo release|rake release)/,
    'Publishes a package.',
  ],
  [
    /^(docker|podman)( image| compose| manifest)? push|^docker .*build .*--push|^(gh|glab) (release (create|upload|edit)|repo (create|edit) .*public|gist create)|^mvnw? .*\b(deploy|release:perform)|^gradlew? .*\b(publish(?!\w*ToMavenLocal)|upload|closeAndRelease|jib( |$))|^(eas (submit|update)|fastlane .*(release|deploy|beta|deliver|pilot|supply|upload|testflight)|xcrun (altool|notarytool)|mkdocs gh-deploy|gh-pages|mike deploy .*(-p|--push))/,
    'Publishes a release.',
  ],
  [
    /^(vercel|netlify) .*--prod|^(firebase|wrangler( pages)?|fly(ctl)?|serverless|sls|cdk|sam|kamal|gcloud \w+|cap \w+|docusaurus) deploy|^(npm|pnpm|yarn|bun|make|just)( run)? (deploy|release|publish)\b/,
    'Deploys or publishes.',
  ],
  [
    /^(terraform|tofu|terragrunt|pulumi|cdk|serverless|sls|sam)( -\S+| run-all)* (destroy|apply|up|remove|delete|taint|force-unlock|(state|stack|workspace) (rm|delete|push))( |$)/,
    'Changes or destroys cloud resources.',
  ],
  [
    new RegExp(
      `^(${CLOUD})( \\S+){0,8}? (\\w+:)*(delete|destroy|terminate|uninstall|purge|drain|rm|rb|reset|deregister|batch-delete|schedule-key-deletion)([- :]|$)`,
    ),
    'Destroys remote resources.',
  ],
  [
    /^(aws s3|gsutil|rclone|rsync|gcloud storage) .*--del(ete)?\b|^gsutil .*rsync .*-d\b|^rclone sync|^kubectl .*(--replicas[= ]0|replace .*--force|--prune)|^(curl|gh api) .*(-X ?|--request[= ]|--method[= ])DELETE/,
    'Deletes what is at the other end.',
  ],
  [
    /^(docker|podman)(-| )(compose .*down .*(-v\b|--volumes)|volume (rm|prune)|system prune)/,
    "Deletes containers' data.",
  ],
  [
    /^(dropdb|dropuser)( |$)|^mysqladmin .*drop|^(pg_restore .*(--clean|-c\b)|mongorestore .*--drop)|\bdb:(drop|reset|purge|wipe|truncate_all|rollback|schema:load|migrate:(reset|down)|seed:replant)|\b(migrate[: ](reset|fresh|refresh)|ecto\.(drop|reset)|schema:drop|database drop)|^prisma db push .*(--force-reset|--accept-data-loss)|manage\.py (flush|reset_db|migrate \w+ zero)|^alembic .*downgrade|^(flyway .*clean|liquibase .*drop-?[aA]ll|(migrate|goose|dbmate) .*\b(drop|down|reset))|^gradlew? .*flywayClean|^redis-cli .*\b(del|unlink|DEL|UNLINK)\b|^dbt .*--full-refresh|^kafka-topics\S* .*--delete/,
    'Destroys data in a database.',
  ],
  [
    /^(npm|pnpm|bun) (?=.*( -g|--global)( |$))(?=.*\b(i|install|add|update|uninstall|rm|remove)\b)|^(npm|pnpm|yarn) (link$|config set|global add)|^(pip3? install .*(--user|--break-system-packages)|pip3? config set|pipx (un)?install|uv tool install|cargo install|go (install|env -w)|gem install|(brew|apt(-get)?|dnf|yum|apk|snap) (install|add|remove|uninstall|upgrade|purge))/,
    'Installs or configures software outside the repository.',
  ],
  [
    /^(crontab(?! -l)|launchctl (load|bootstrap|submit)|systemctl .*(enable|disable|stop|restart|mask)|defaults write|(pre-commit|lefthook) (un)?install|husky)( |$)/,
    'Changes what runs later without asking.',
  ],
  [
    /^(claude|codex|copilot|gemini|opencode) .*(--dangerously|--yolo|--allow-all|bypassPermissions|--full-auto| config set| mcp add)/,
    'Runs or sets up an agent outside the gate.',
  ],
];
const DELETING_CODE = /rmtree|rm_rf|remove_dir|rimraf|\brm(dir)?(Sync)?\([^)]*recursive|\brm -\w*r/;

type Hazard = Pick<RiskReason, 'level' | 'text'>;
const high = (text: string): Hazard => ({ level: 'high', text });

function runsItsInput({ words }: Invocation): boolean {
  const program = programOf(words);
  if (SHELL.test(program) || /^(eval|source|\.|fish|pwsh|iex)$/.test(program)) return true;
  const options = new Options(words.slice(1), '', true);
  const substituted = words.some(({ text, unknown }) => text === '/dev/stdin' || (unknown && /^(\$\(|`)/.test(text)));
  return (
    INTERPRETER.test(program) &&
    (substituted || (!options.has('-c -e -m -p -r --eval') && (options.texts[0] ?? '-') === '-'))
  );
}

/** What is dangerous about a command, whichever files it names. `words` have their file patterns expanded. */
export function commandHazards(invocation: Invocation, words: Word[]): Hazard[] {
  const { fedBy, input, cwds, assignments } = invocation;
  const program = programOf(words).replace(/(?<=.)@.*/, '');
  const line = [program, ...words.slice(1, 200).map(({ text }) => text.slice(0, 300).replace(/\s+/g, '_'))]
    .join(' ')
    .slice(0, 2000);
  const code = [
    ...words,
    ...fedBy.flatMap((feeder) => [...feeder.words, ...(feeder.input ? [feeder.input] : [])]),
    ...(input ? [input] : []),
  ]
    .map(({ text }) => text)
    .join(' ');
  const secret = [...words, ...assignments, ...(input ? [input] : [])]
    .flatMap(({ variables = [] }) => variables)
    .find((name) => SECRET_WORD.test(name) && name === name.toUpperCase());
  const found = [
    ...(program === 'git'
      ? [gitHazard(words, cwds)]
      : NOT_FOR_REAL.test(line)
        ? []
        : PATTERNS.map(([pattern, text]) => pattern.test(line) && text)),
    secret && !/^(test|\[)$/.test(program) && `Uses the secret in $${secret}.`,
    program === 'printenv' && SECRET_WORD.test(line) && 'Prints a secret.',
    (DATABASE_CLIENT.test(program) || INTERPRETER.test(program)) &&
      DESTRUCTIVE_SQL.test(INTERPRETER.test(program) ? code.replace(/\.(drop|remove)\(/g, '') : code) &&
      'Destroys data in a database.',
    INTERPRETER.test(program) && DELETING_CODE.test(code) && 'Its code deletes folders and everything in them.',
  ].flatMap((text) => (text ? [high(text)] : []));
  const downloaded = runsItsInput(invocation) && fedBy.some((feeder) => DOWNLOADER.test(programOf(feeder.words)));
  return downloaded ? [{ level: 'critical', text: 'Runs whatever the download contains.' }, ...found] : found;
}
