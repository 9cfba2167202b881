// What kind of program a name stands for, where that decides how its arguments are read.
import { oneOf } from './pattern-table.ts';
import { readerNamed } from './readers.ts';

export const SHELL = /^(ba|z|da|k)?sh$/;
export const INTERPRETER = /^(python[\d.]*|node|deno|bun|ruby|perl|php|osascript)$/;

/** They run tasks that the repository names. */
export const TASK_RUNNER = oneOf(
  'npm pnpm yarn bun deno make just task mise rake turbo nx lerna gradle gradlew mvn mvnw composer mix sbt bazel',
  'rails artisan tox nox invoke poe cargo dotnet',
);

/** They work on this computer, whatever verbs they are given. */
const LOCAL_TOOL = oneOf(
  'git find xargs env echo printf test [ cd pushd export unset set read source . eval exit true false sleep which type',
  'command man help rm rmdir unlink shred trash rimraf mv cp ln install mkdir touch tee chmod chown truncate mktemp dd',
  'tar zip unzip gzip gunzip patch kill pkill killall pgrep ps lsof open date tr seq basename dirname yq sqlite3 duckdb',
  'go gofmt rustc rustup swift zig cmake ctest ninja gcc g++ cc clang javac java tsc vite next webpack esbuild',
  'pip pip3 pipx uv poetry pipenv pdm hatch conda micromamba gem bundle pod brew apt apt-get nvm fnm pyenv asdf corepack',
  'pytest vitest jest mocha playwright cypress rspec phpunit bats eslint prettier biome ruff black mypy golangci-lint',
  'flutter dart xcodebuild pre-commit ffmpeg magick openssl sysctl journalctl',
);

/** They exist to act on a service, so whatever is not a read is taken for a change. */
export const SERVICE_CLIENT = oneOf(
  'gh glab tea hub aws gcloud gsutil bq az oci doctl hcloud fly flyctl heroku vercel netlify firebase wrangler railway',
  'kubectl oc helm argocd flux eksctl vault consul nomad op rclone s3cmd restic stripe twilio sentry-cli jira',
  'terraform tofu terragrunt pulumi cdk serverless ansible ansible-playbook salt',
  'openstack ceph databricks snowsql kamal skaffold svn',
);

export const DATABASE_CLIENT = oneOf(
  'psql pgcli mysql mariadb sqlite3 duckdb mongo mongosh redis-cli valkey-cli clickhouse clickhouse-client',
  'cqlsh sqlcmd snowsql bq cockroach rails wrangler supabase turso prisma manage.py',
  'alembic flyway liquibase knex sequelize typeorm drizzle-kit goose dbmate diesel sqlx',
);

export const NETWORK_TOOL = oneOf('curl wget ssh scp sftp rsync nc docker podman docker-compose');

export const isLocalTool = (program: string): boolean => LOCAL_TOOL.test(program) || readerNamed(program) !== undefined;

export const isKnownProgram = (program: string): boolean =>
  isLocalTool(program) ||
  [SHELL, INTERPRETER, TASK_RUNNER, SERVICE_CLIENT, DATABASE_CLIENT, NETWORK_TOOL].some((names) => names.test(program));
