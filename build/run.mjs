// The entry point of the npm scripts. Each one sets up what it needs first.
import { delimiter, dirname, join } from 'node:path';
import { ensureElectron, startApp } from './electron.mjs';
import { mendGlobalGitInstall } from './git-install.mjs';
import { giveUp, projectRoot, run, say } from './shell.mjs';
import { ensureSystemPackages, offlinePackaging } from './system-packages.mjs';
import { ensureDependencies, ensureNode } from './toolchain.mjs';

const [task = '', ...args] = process.argv.slice(2);
if (task === 'prepare' && process.env.GATEHOUSE_INSTALLING) process.exit(0);
const node = ensureNode();
const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
ensureDependencies(projectRoot, env);

/** @param {string} script */
const installed = (script) => join(projectRoot, 'node_modules', script);

/**
 * @param {string} script
 * @param {string[]} toolArgs
 */
const tool = (script, ...toolArgs) => run(node, [installed(script), ...toolArgs], { env });

const build = () => tool('electron-vite/bin/electron-vite.js', 'build', '--logLevel', 'warn');
const ensureAgentClis = () => ensureDependencies(join(projectRoot, 'test', 'clis'), env);

/**
 * Runs a script with the built app, Electron, a display and the agents' CLIs at hand.
 * @param {string[]} command
 */
function withApp(command) {
  const electron = ensureElectron(() => node);
  ensureSystemPackages(electron.binary, { virtualDisplay: true });
  ensureAgentClis();
  build();
  const options = { env: { ...env, GATEHOUSE_TEST_ELECTRON: JSON.stringify(electron) } };
  if (process.platform !== 'linux') return run(node, command, options);
  run('xvfb-run', ['-a', '-s', '-screen 0 1920x1200x24', node, ...command], options);
}

/** @param {string[]} playwrightArgs */
const playwright = (playwrightArgs) => withApp([installed('@playwright/test/cli.js'), 'test', ...playwrightArgs]);

/** @param {string[]} builderArgs */
function packageApp(builderArgs, moreEnv = {}) {
  const { standIn } = ensureElectron(() => node);
  build();
  const offline = standIn ? offlinePackaging(standIn) : undefined;
  run(
    node,
    [installed('electron-builder/cli.js'), '--config', 'electron.config.ts', '--publish', 'never', ...builderArgs],
    { env: { ...env, ...offline, ...moreEnv } },
  );
}

/** @type {Record<string, (stageArgs: string[]) => void>} */
const testStages = {
  lint() {
    tool('eslint/bin/eslint.js', '--max-warnings', '0', '.');
    tool('prettier/bin/prettier.cjs', '--check', '--log-level', 'warn', '.');
  },
  types() {
    for (const layer of ['shared', 'main', 'preload', 'renderer', 'build', 'examples'])
      tool('typescript/bin/tsc', '-p', layer);
  },
  unit: (stageArgs) => tool('vitest/vitest.mjs', 'run', '--project', 'unit', ...stageArgs),
  agents(stageArgs) {
    ensureAgentClis();
    tool('vitest/vitest.mjs', 'run', '--project', 'agents', ...stageArgs);
  },
  e2e: (stageArgs) => playwright(['--project=e2e', ...stageArgs]),
  install(stageArgs) {
    packageApp(['--linux', 'tar.gz'], { ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' });
    playwright(['--project=install', ...stageArgs]);
  },
};

/** @type {Record<string, () => void>} */
const tasks = {
  build,
  start() {
    build();
    startApp(() => node, args, process.env.INIT_CWD ?? process.cwd());
  },
  /** npm runs this before it packs the project, and after it has installed it. */
  prepare() {
    build();
    mendGlobalGitInstall();
  },
  package: () => packageApp(args),
  test() {
    const [only, ...stageArgs] = args;
    for (const name of only ? [only] : Object.keys(testStages)) {
      const stage = testStages[name] ?? giveUp(`no test stage "${name}": use ${Object.keys(testStages).join(', ')}.`);
      say(`test: ${name}`);
      stage(stageArgs);
    }
  },
  bench: () => withApp([join(projectRoot, 'test', 'bench', 'run.ts'), ...args]),
  /** What can run on macOS and Windows too: tests that need no POSIX home folder, and the demo in the real window. */
  'test-portable'() {
    tool(
      'vitest/vitest.mjs',
      'run',
      '--project',
      'unit',
      'lifecycle',
      'pending',
      'timeline',
      'text-streams',
      'needs',
      'diff-view',
      'search',
    );
    playwright(['--project=e2e', '--grep', 'demo']);
  },
  soak: () => playwright(['--project=soak', ...args]),
  relay: () => run(node, [join(projectRoot, 'examples', 'relay', 'main.ts'), ...args], { env }),
  screenshots: () => playwright(['--project=screenshots', ...args]),
};

(tasks[task] ?? giveUp(`no task "${task}": use ${Object.keys(tasks).join(', ')}.`))();
