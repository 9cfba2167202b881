// The entry point of the npm scripts. Each one sets up what it needs first.
import { join } from 'node:path';
import { runIfCommand } from './command-line.mjs';
import { mendGlobalGitInstall } from './git-install.mjs';
import { giveUp, projectRoot, run, runUntilStopped } from './shell.mjs';
import { prepareDesktop, startApp } from './start-app.mjs';
import { installPackages } from './system-packages.mjs';

const [task = '', ...args] = process.argv.slice(2);
// The set-up's own `npm ci` runs `prepare`, which must not start the set-up again.
if (task === 'prepare' && process.env.GATEHOUSE_INSTALLING) process.exit(0);
if (task === 'start') runIfCommand(args, process.env.INIT_CWD ?? process.cwd());
const { build, env, node, packageApp, playwright, withApp } = await import('./tools.mjs');
const { check, test } = await import('./test-stages.mjs');

/** @type {Record<string, () => void | Promise<void>>} */
const tasks = {
  build,
  async start() {
    build();
    const electron = await prepareDesktop(() => node, installPackages);
    startApp(electron, args, process.env.INIT_CWD ?? process.cwd());
  },
  dev: () => runUntilStopped(node, [join(projectRoot, 'build', 'dev', 'server.mjs'), ...args]),
  /** npm runs this before it packs the project, and after it has installed it. */
  prepare() {
    build();
    mendGlobalGitInstall();
  },
  package: () => packageApp(args),
  check: () => check(args),
  test: () => test(args),
  bench: () => withApp([join(projectRoot, 'test', 'bench', 'run.ts'), ...args]),
  soak: () => playwright(['--project=soak', ...args]),
  relay: () => run(node, [join(projectRoot, 'examples', 'relay', 'main.ts'), ...args], { env }),
  screenshots: () => playwright(['--project=screenshots', ...args]),
};

const runTask = tasks[task] ?? giveUp(`no task "${task}": use ${Object.keys(tasks).join(', ')}.`);
await runTask();
