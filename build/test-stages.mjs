// What `npm test` and `npm run check` run.
import { join } from 'node:path';
import { giveUp, projectRoot, runTogether, say } from './shell.mjs';
import { ensureAgentClis, env, node, packageApp, playwright, tool } from './tools.mjs';

const LAYERS = ['shared', 'main', 'preload', 'renderer', 'build', 'examples'];
const QUICK_STAGES = ['lint', 'types', 'unit'];
// The quick tests that need no POSIX home folder.
const PORTABLE_TESTS = ['lifecycle', 'pending', 'timeline', 'text-streams', 'needs', 'diff-view', 'search'];

/**
 * @param {string} project
 * @param {string[]} args
 */
const vitest = (project, args) => tool('vitest/vitest.mjs', 'run', '--project', project, ...args);

/** @param {number} half */
const halfOfE2e = (half) => ['--project=e2e', `--shard=${half}/2`, `--output=test-results/e2e-${half}`];

/** @type {Record<string, (args: string[]) => void | Promise<void>>} */
const stages = {
  lint() {
    tool('eslint/bin/eslint.js', '--max-warnings', '0', '.');
    tool('prettier/bin/prettier.cjs', '--check', '--log-level', 'warn', '.');
  },
  types() {
    for (const layer of LAYERS) tool('typescript/bin/tsc', '-p', layer);
  },
  unit: (args) => vitest('unit', args),
  agents(args) {
    ensureAgentClis();
    vitest('agents', args);
  },
  e2e: (args) => (args.length > 0 ? playwright(['--project=e2e', ...args]) : playwright(halfOfE2e(1), halfOfE2e(2))),
  async install(args) {
    await packageApp(['--linux', 'tar.gz'], { ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' });
    await playwright(['--project=install', ...args]);
  },
};

/**
 * @param {string} name
 * @param {string[]} args
 */
export function runStage(name, args) {
  const stage = stages[name] ?? giveUp(`no test stage "${name}": use ${Object.keys(stages).join(', ')}.`);
  say(`test: ${name}`);
  return stage(args);
}

/** @param {string[]} names */
const runSideBySide = (names) =>
  runTogether(
    names.map((name) => [node, join(projectRoot, 'build', 'run.mjs'), 'test', name]),
    env,
  );

export async function runAllStages() {
  for (const names of [QUICK_STAGES, ['agents'], ['e2e'], ['install']]) await runSideBySide(names);
}

/** What can run on macOS and Windows too: some of the quick tests, and the demo in the real window. */
export function runPortableTests() {
  vitest('unit', PORTABLE_TESTS);
  return playwright(['--project=e2e', '--grep', 'demo']);
}
