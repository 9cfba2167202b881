// The entry point of the npm scripts. Each one sets up what it needs first.
import { delimiter, dirname, join } from 'node:path';
import { ensureElectron, startApp } from './electron.mjs';
import { mendGlobalGitInstall } from './git-install.mjs';
import { giveUp, projectRoot, run, runTogether, say } from './shell.mjs';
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
 * Several run side by side, each on a display of its own.
 * @param {string[][]} commands
 */
function withApp(...commands) {
  const electron = ensureElectron(() => node);
  ensureSystemPackages(electron.binary, { virtualDisplay: true });
  ensureAgentClis();
  build();
  /** @type {(index: number) => [string, ...string[]]} */
  const launcher = (index) =>
    process.platform === 'linux'
      ? ['xvfb-run', '-n', `${99 + 100 * index}`, '-a', '-s', '-screen 0 1920x1200x24', node]
      : [node];
  return runTogether(
    commands.map((command, index) => [...launcher(index), ...command]),
    { ...env, GATEHOUSE_TEST_ELECTRON: JSON.stringify(electron) },
  );
}

/** @param {string[][]} runs */
const playwright = (...runs) =>
  withApp(...runs.map((runArgs) => [installed('@playwright/test/cli.js'), 'test', ...runArgs]));
/** @param {number} half */
const halfOfE2e = (half) => ['--project=e2e', `--shard=${half}/2`, `--output=test-results/e2e-${half}`];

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

/** @type {Record<string, (stageArgs: string[]) => void | Promise<void>>} */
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
  e2e: (stageArgs) =>
    stageArgs.length > 0 ? playwright(['--project=e2e', ...stageArgs]) : playwright(halfOfE2e(1), halfOfE2e(2)),
  install(stageArgs) {
    packageApp(['--linux', 'tar.gz'], { ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' });
    return playwright(['--project=install', ...stageArgs]);
  },
};

/** @type {Record<string, () => void | Promise<void>>} */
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
  async test() {
    const [only, ...stageArgs] = args;
    if (only) {
      const stage = testStages[only] ?? giveUp(`no test stage "${only}": use ${Object.keys(testStages).join(', ')}.`);
      say(`test: ${only}`);
      return stage(stageArgs);
    }
    for (const names of [['lint', 'types', 'unit'], ['agents'], ['e2e'], ['install']])
      await runTogether(
        names.map((name) => [node, join(projectRoot, 'build', 'run.mjs'), 'test', name]),
        env,
      );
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
    return playwright(['--project=e2e', '--grep', 'demo']);
  },
  soak: () => playwright(['--project=soak', ...args]),
  relay: () => run(node, [join(projectRoot, 'examples', 'relay', 'main.ts'), ...args], { env }),
  screenshots: () => playwright(['--project=screenshots', ...args]),
};

await (tasks[task] ?? giveUp(`no task "${task}": use ${Object.keys(tasks).join(', ')}.`))();
