// The entry point of the npm scripts. Each one sets up what it needs first.
import { delimiter, dirname, join } from 'node:path';
import { ensureElectron } from './electron.mjs';
import { giveUp, projectRoot, run, say } from './shell.mjs';
import { ensureSystemPackages } from './system-packages.mjs';
import { ensureDependencies, ensureNode } from './toolchain.mjs';

const [task = '', ...args] = process.argv.slice(2);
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

/** @param {string[]} playwrightArgs */
function playwright(playwrightArgs) {
  const electron = ensureElectron(node);
  ensureSystemPackages(electron.binary, { virtualDisplay: true });
  ensureAgentClis();
  build();
  const command = [installed('@playwright/test/cli.js'), 'test', ...playwrightArgs];
  const options = { env: { ...env, GATEHOUSE_TEST_ELECTRON: JSON.stringify(electron) } };
  if (process.platform !== 'linux') return run(node, command, options);
  run('xvfb-run', ['-a', '-s', '-screen 0 1920x1200x24', node, ...command], options);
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
};

/** @type {Record<string, () => void>} */
const tasks = {
  build,
  start() {
    const electron = ensureElectron(node);
    ensureSystemPackages(electron.binary, { virtualDisplay: false });
    if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
      giveUp('there is no display: start from a desktop session, or run `xvfb-run -a npm start`.');
    }
    build();
    // The caller's own PATH and folder, so that agents never see the Node that was fetched for the build.
    run(electron.binary, [...electron.flags, projectRoot, ...args], { cwd: process.env.INIT_CWD ?? process.cwd() });
  },
  test() {
    const [only, ...stageArgs] = args;
    for (const name of only ? [only] : Object.keys(testStages)) {
      const stage = testStages[name] ?? giveUp(`no test stage "${name}": use ${Object.keys(testStages).join(', ')}.`);
      say(`test: ${name}`);
      stage(stageArgs);
    }
  },
  bench: () => run(node, [join(projectRoot, 'test', 'bench', 'run.ts'), ...args], { env }),
  soak: () => playwright(['--project=soak', ...args]),
  relay: () => run(node, [join(projectRoot, 'examples', 'relay', 'main.ts'), ...args], { env }),
  screenshots: () => playwright(['--project=screenshots', ...args]),
};

(tasks[task] ?? giveUp(`no task "${task}": use ${Object.keys(tasks).join(', ')}.`))();
