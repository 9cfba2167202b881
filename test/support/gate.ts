import { join } from 'node:path';
import { startCore, testMachine } from './core.ts';
import { writeFiles } from './machine.ts';

const FILES = {
  '.gitignore': 'node_modules/\ndist/\ndata/\n.env\n*.pyc\n',
  'package.json': '{}',
  '.env.example': '',
  'src/a.ts': '',
  'src/deep/b.ts': '',
  'docs/guide.md': '',
};
const UNTRACKED = { '.env': 'TOKEN=1', 'dist/a.js': '', 'node_modules/x/key.pem': '', 'data/rows.csv': '' };

/** A repository and the policy, with no agent. */
export async function gateFor(rules = {}, settings = {}) {
  const machine = testMachine();
  machine.settings({ rules, ...settings });
  const repo = machine.repo('app', FILES);
  writeFiles(repo, UNTRACKED);
  const core = await startCore(machine);
  const judge = (action, mode = 'ask') =>
    core.policy.judge(typeof action === 'string' ? { kind: 'shell', command: action, cwd: repo } : action, {
      id: 's',
      repoPath: repo,
      folder: repo,
      mode,
    });
  /** `asks` offers a rule, and `insists` offers only Allow once. */
  async function outcome(action, mode?: string) {
    const ruling = await judge(action, mode);
    return ruling.kind === 'decided'
      ? ruling.outcome
      : ruling.kind === 'guardian'
        ? 'guardian'
        : ruling.proposals
          ? 'asks'
          : 'insists';
  }
  /** The lines, one to a row, whose outcome is not the expected one. */
  async function strays(expected: string, lines: string, mode?: string) {
    const all = lines
      .trim()
      .split('\n')
      .map((line) => line.trim().replaceAll('⏎', '\n'));
    const outcomes = await Promise.all(all.map((line) => outcome(line, mode)));
    return all.flatMap((line, index) =>
      expected.split('|').includes(outcomes[index]) ? [] : [`${line} → ${outcomes[index]}`],
    );
  }
  const write = (path: string) => ({
    kind: 'write',
    files: [{ path: path.startsWith('/') ? path : join(repo, path), change: 'modify', diff: '' }],
  });
  const read = (path: string, search?) => ({
    kind: 'read',
    paths: [path.startsWith('/') ? path : `${repo}/${path}`],
    search,
  });
  return { machine, repo, core, judge, outcome, strays, write, read };
}
