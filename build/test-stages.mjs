// What `npm test` and `npm run check` run.
import { delimiter, join } from 'node:path';
import { ensurePowerShell } from './powershell.mjs';
import { giveUp, projectRoot, runTogether, say } from './shell.mjs';
import { installPackages, missingTestPackages } from './system-packages.mjs';
import { ensureRust, ensureShells } from './toolchain.mjs';
import { ensureAgentClis, env, node, packageApp, playwright, tool } from './tools.mjs';

const LAYERS = ['shared', 'main', 'preload', 'renderer', 'build', 'examples'];
const CACHE = join(projectRoot, '.cache');
const QUICK_STAGES = ['lint', 'types', 'unit'];
// The last stage unpacks the Linux package.
const LATER_STAGES = ['agents', 'e2e', ...(process.platform === 'linux' ? ['install'] : [])];

/**
 * @param {string} project
 * @param {string[]} args
 */
const vitest = (project, args) => tool('vitest/vitest.mjs', 'run', '--project', project, ...args);

function ensureSandboxTools() {
  installPackages(missingTestPackages());
  env.PATH = [env.PATH, ensureRust(), ensureShells()].filter(Boolean).join(delimiter);
}

/** @param {number} half */
const halfOfE2e = (half) => ['--project=e2e', `--shard=${half}/2`, `--output=test-results/e2e-${half}`];

// ESLint never gets a cache: its rules read types from other files, and its cache misses a change in those.
/** @param {string[]} prettierArgs */
function lint(prettierArgs) {
  tool('eslint/bin/eslint.js', '--max-warnings', '0', '.');
  tool('prettier/bin/prettier.cjs', '--check', '--log-level', 'warn', ...prettierArgs, '.');
}

/** @param {(layer: string) => string[]} argsFor */
function checkTypes(argsFor) {
  for (const layer of LAYERS) tool('typescript/bin/tsc', '-p', layer, ...argsFor(layer));
}

/** @typedef {Record<string, (args: string[]) => void | Promise<void>>} Stages */

/** @type {Stages} */
const testStages = {
  lint: () => lint([]),
  types: () => checkTypes(() => []),
  unit(args) {
    ensureSandboxTools();
    ensurePowerShell();
    vitest('unit', args);
  },
  agents(args) {
    ensureSandboxTools();
    ensureAgentClis();
    vitest('agents', args);
  },
  // Only on Linux does each half get a display, and so a focus and a clipboard, of its own.
  e2e: (args) =>
    args.length > 0 || process.platform !== 'linux'
      ? playwright(['--project=e2e', ...args])
      : playwright(halfOfE2e(1), halfOfE2e(2)),
  async install(args) {
    await packageApp(['--linux', 'tar.gz'], { ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' });
    await playwright(['--project=install', ...args]);
  },
};

/**
 * The quick stages again, with the caches that notice every change.
 * @type {Stages}
 */
const checkStages = {
  lint: () => lint(['--cache', '--cache-strategy', 'content', '--cache-location', join(CACHE, 'prettier.json')]),
  types: () => checkTypes((layer) => ['--incremental', '--tsBuildInfoFile', join(CACHE, `${layer}.tsbuildinfo`)]),
  unit: (args) => vitest('unit', ['--tagsFilter=!slow', ...args]),
};

/**
 * Runs the stage that `args` names. Without one, runs the groups in turn, and the stages of each side by side.
 * @param {string} task
 * @param {Stages} stages
 * @param {string[][]} groups
 * @param {string[]} args
 */
async function runStages(task, stages, groups, [name, ...stageArgs]) {
  if (name) {
    const stage = stages[name] ?? giveUp(`no ${task} stage "${name}": use ${Object.keys(stages).join(', ')}.`);
    say(`${task}: ${name}`);
    return stage(stageArgs);
  }
  for (const group of groups) {
    await runTogether(
      group.map((stage) => [node, join(projectRoot, 'build', 'run.mjs'), task, stage]),
      env,
    );
  }
}

/** @param {string[]} args */
export const test = (args) =>
  runStages('test', testStages, [QUICK_STAGES, ...LATER_STAGES.map((stage) => [stage])], args);

/** @param {string[]} args */
export const check = (args) => runStages('check', checkStages, [QUICK_STAGES], args);
