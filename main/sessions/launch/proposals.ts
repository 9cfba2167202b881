// Proposes a project's set-up and Run commands from its files. Nothing here runs anything.
import { join } from 'node:path';
import { z } from 'zod';
import type { CommandKind } from '../../../shared/task.ts';
import type { StartupEntry } from '../../../shared/trust.ts';
import { readConfig, wholeFileEntries, withNamedScripts } from '../../agents/startup-files.ts';
import { kindOfPath } from '../../common/paths.ts';

/** For each language, the first lock file that exists decides. Each command leaves its lock file as it is. */
const INSTALLERS: Record<string, string>[] = [
  {
    'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
    'bun.lock': 'bun install --frozen-lockfile',
    'bun.lockb': 'bun install --frozen-lockfile',
    'yarn.lock': 'yarn install --frozen-lockfile',
    'package-lock.json': 'npm ci',
    'npm-shrinkwrap.json': 'npm ci',
  },
  { 'uv.lock': 'uv sync --frozen', 'poetry.lock': 'poetry install', 'Pipfile.lock': 'pipenv sync --dev' },
  { 'Cargo.lock': 'cargo fetch --locked' },
  { 'go.sum': 'go mod download' },
  { 'Gemfile.lock': 'bundle install' },
  { 'composer.lock': 'composer install' },
  { 'mix.lock': 'mix deps.get' },
];
const INSTALL_SCRIPT = /^((pre|post)?(install|prepare)|prepublish)$/;
const RUN_SCRIPTS = ['dev', 'start', 'serve'];
/** These servers ignore `PORT`. */
const TAKES_PORT_FLAG = /^(vite|astro dev|ng serve)(?!.*(--port|[;&|]))/;
/** A package manager obeys these, and they can name code for it to run. */
const MANAGER_SETTINGS = ['.pnpmfile.cjs', '.yarnrc', '.yarnrc.yml'];

const manifest = z.object({ scripts: z.record(z.string(), z.string()) });

async function scriptsOf(folder: string): Promise<Record<string, string>> {
  try {
    return manifest.parse(JSON.parse((await readConfig(folder, 'package.json')) ?? '')).scripts;
  } catch {
    return {};
  }
}

async function installerIn(folder: string, choices: Record<string, string> = {}): Promise<string | undefined> {
  for (const [file, command] of Object.entries(choices))
    if ((await kindOfPath(join(folder, file))) === 'file') return command;
  return undefined;
}

/** Empty if nothing there says how. */
export async function proposeSetUp(folder: string): Promise<string> {
  const commands = await Promise.all(INSTALLERS.map((choices) => installerIn(folder, choices)));
  return commands.filter(Boolean).join(' && ');
}

/** In a monorepo, the lock file that names the package manager is at the `top`. */
export async function proposeRun(folder: string, top: string, hasPort: boolean): Promise<string> {
  const scripts = await scriptsOf(folder);
  const name = RUN_SCRIPTS.find((each) => scripts[each]);
  if (!name) return '';
  const installer = (await installerIn(folder, INSTALLERS[0])) ?? (await installerIn(top, INSTALLERS[0]));
  const manager = installer?.split(' ')[0] ?? 'npm';
  if (!hasPort || !TAKES_PORT_FLAG.test(scripts[name] ?? '')) return `${manager} run ${name}`;
  const port = process.platform === 'win32' ? '%PORT%' : '$PORT';
  return `${manager} run ${name}${manager === 'npm' ? ' --' : ''} --port ${port}`;
}

/** What the person is shown before a command runs the repository's code. A change to any of it asks again. */
export async function entriesFor(kind: CommandKind, command: string, folder: string): Promise<StartupEntry[]> {
  const words = command.split(/\s+/);
  const runs = (name: string): boolean =>
    (kind === 'setup' && INSTALL_SCRIPT.test(name)) || words.includes(name.replace(/^(pre|post)/, ''));
  const scripts = Object.entries(await scriptsOf(folder)).filter(([name]) => runs(name));
  const entries = [
    { file: kind === 'setup' ? 'Set-up' : 'Run', label: 'Command', content: command },
    ...scripts.map(([name, content]) => ({ file: 'package.json', label: `Script "${name}"`, content })),
    ...(await wholeFileEntries(
      folder,
      MANAGER_SETTINGS,
      "The package manager's settings",
      /function|=>|yarn-?Path|plugins/i,
    )),
  ];
  // Run names the project's own code, which every task changes.
  return kind === 'setup' ? withNamedScripts(folder, entries) : entries;
}
